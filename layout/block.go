package layout

// Role is what a block is for.
type Role uint8

// The roles. Those from RoleHeader on lie outside the body.
const (
	RoleParagraph Role = iota
	RoleHeading
	RoleListItem
	RoleTable
	RoleCode
	RoleHeader
	RoleFooter
	RoleNote // a footnote, an endnote or a speaker's note
	RoleComment
)

// A Block is a paragraph or a table, in reading order. Readers of flowing text give blocks;
// for pages they are worked out. The outline is built from blocks alone.
type Block struct {
	Role   Role
	Level  int    // of a heading or a list item, from 1
	Number string // an automatic number or bullet as shown, such as "3.2(a)"; it is not part of Text
	Text   string
	Spans  []Span  // the stretches of Text that stand out, in order
	Size   float64 // the font size, or 0 when it is not known
	Indent float64
	Center bool
	Table  *Table

	Contents bool   // its style marks it as a line of a list of contents
	StyleID  string // the id of the Word style that it names
	Part     string // outside the body, what it belongs to: "header-1", "footnote-2"

	Place Place // of its first line

	lines []printedLine // on drawn pages
}

// A Span is a styled or linked stretch of a block's text, in byte offsets.
type Span struct {
	Start, End int
	Style      Style
	Link       string
}
