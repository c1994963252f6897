package layout

import (
	"errors"
	"io"
)

// Tables lists the tables of any format, with one entry for each page that a table is on.
func (d *Document) Tables() ([]*Table, error) { return nil, errors.ErrUnsupported }

// WriteTables writes the tables as one line of JSON.
func (d *Document) WriteTables(w io.Writer) error { return errors.ErrUnsupported }

// findTables finds the tables among some rows of a page, top to bottom.
func findTables(page *Page, rows []Row) []*Table { return nil }

// A TableHint says which tables HeadedTables finds.
type TableHint struct {
	Header, Until, Slide   Pattern
	HeaderRows             int
	Align                  string
	FillFirst, KeepRunning bool
}

// HeadedTables finds the tables of pages, or among a deck's shapes, by their header row.
func (d *Document) HeadedTables(hint TableHint) ([]*Table, error) { return nil, errors.ErrUnsupported }
