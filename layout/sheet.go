package layout

import (
	"iter"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// A Sheet is a grid of typed cells.
type Sheet struct {
	Name   string
	Hidden bool
	// Rows walks the stored rows from the top, and may be called again. A row is valid until the next.
	Rows func() iter.Seq2[*SheetRow, error]
}

// A SheetRow is one stored row. Cells[0] is column A.
type SheetRow struct {
	Index  int // from 0
	Hidden bool
	Cells  []SheetCell
}

// A SheetCell holds a stored value and the way to show it.
type SheetCell struct {
	Value   any
	Display value.Display
}

// A Dialect is how a CSV was written.
type Dialect struct{ Encoding, Delimiter string }
