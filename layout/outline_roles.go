package layout

import (
	"strings"

	"github.com/ocw-doc/ocw-doc/layout/internal/numbering"
)

// withRoles marks the headings and the list items among the paragraphs of pages.
// A title that runs in after a number becomes a block of its own.
func withRoles(blocks []Block) []Block {
	o := newOutline(newProseText(blocks, false))
	headed := map[*Block]*Section{}
	for _, s := range o.sections {
		if first := o.paragraphs[s.head.first]; first.start == s.head.start && (s.head.ownLine || s.Title != "" && s.Number != "") {
			headed[first.Block], headed[o.paragraphs[s.head.last].Block] = s, s
		}
	}
	marked := make([]Block, 0, len(blocks))
	for i, b := range blocks {
		if s := headed[&blocks[i]]; s != nil {
			if o.paragraphs[s.head.first].Block == &blocks[i] {
				marked = append(marked, Block{Role: RoleHeading, Level: s.Level, Text: s.Heading, Size: b.Size, Center: b.Center, Place: b.Place})
			}
			last := o.paragraphs[s.head.last]
			if last.Block != &blocks[i] || s.head.body >= last.end() {
				continue
			}
			b.cut(s.head.body - last.start)
		}
		if b.Role == RoleHeading {
			b.Role, b.Level = RoleParagraph, 0
		}
		if n := numbering.Bullet(b.Text); n > 0 && n < len(b.Text) && b.Role == RoleParagraph {
			b.Role, b.Level, b.Number = RoleListItem, 1, "•"
			b.cut(len(b.Text) - len(strings.TrimLeft(b.Text[n:], " \t")))
		}
		marked = append(marked, b)
	}
	return marked
}

// cut drops the start of a block's text.
func (b *Block) cut(length int) {
	var spans []Span
	for _, span := range b.Spans {
		if span.End > length {
			span.Start, span.End = max(0, span.Start-length), span.End-length
			spans = append(spans, span)
		}
	}
	b.Text, b.Spans, b.lines = b.Text[length:], spans, nil
}
