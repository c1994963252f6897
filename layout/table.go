package layout

// A Table is a grid of text: found on a page, or native to a deck, Word or HTML.
type Table struct {
	Name      string // "table 1"
	Place     Place
	Continues bool        // it goes on from the last table of the page before
	Cells     []TableCell // by row, then column; covered cells are left out
}

// A TableCell covers rows and columns that count from 0, with inclusive ends.
type TableCell struct {
	Row, Col, RowEnd, ColEnd int
	Text                     string
	Box                      Box
}
