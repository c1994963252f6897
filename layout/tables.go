package layout

import (
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout/internal/tablefind"
)

type tablesKey struct{}

// Tables lists the tables of any format, with one entry for each page that a table is on.
func (d *Document) Tables() ([]*Table, error) { return Memo(d, tablesKey{}, d.tables) }

func (d *Document) tables() ([]*Table, error) {
	switch {
	case d.Kind == KindPDF:
		return d.pageTables()
	case d.Grids != nil:
		return d.Grids()
	}
	blocks, err := d.Blocks()
	var tables []*Table
	for i := range blocks {
		if blocks[i].Table != nil {
			tables = append(tables, blocks[i].Table)
		}
	}
	return tables, err
}

func (d *Document) pageTables() ([]*Table, error) {
	pages, err := d.Pages()
	if err != nil {
		return nil, err
	}
	var tables []*Table
	var open *Table // the table at the foot of the page before
	for _, page := range pages {
		rows, err := d.BodyRows(page.Number)
		if err != nil {
			return nil, err
		}
		found := findTables(page, rows)
		if len(found) > 0 && open != nil {
			found[0].Continues = rowsOutside(rows, found[0].Place.Box.Y1, page.Height) <= 1 && sameColumns(open, found[0])
		}
		if open = nil; len(found) > 0 {
			if last := found[len(found)-1]; last.Place.Box.Y0 < 0.3*page.Height && rowsOutside(rows, 0, last.Place.Box.Y0) <= 1 {
				open = last
			}
		}
		for _, table := range append(found, sidewaysTables(page, tablefind.Find)...) {
			tables = append(tables, table)
			table.Name = "table " + strconv.Itoa(len(tables))
		}
	}
	return tables, nil
}

// rowsOutside counts the rows that lie wholly between two heights.
func rowsOutside(rows []Row, bottom, top float64) (n int) {
	for i := range rows {
		if rows[i].Bottom >= bottom && rows[i].Top <= top {
			n++
		}
	}
	return n
}

// sameColumns reports whether a table has the columns of the one before it, and no other header.
func sameColumns(before, after *Table) bool {
	a, b := columnBoxes(before), columnBoxes(after)
	if len(a) != len(b) {
		return false
	}
	if before.Cells[0].Text == after.Cells[0].Text && before.Cells[1].Text == after.Cells[1].Text {
		return true
	}
	shift := b[0].X0 - a[0].X0
	return slices.EqualFunc(a, b, func(a, b Box) bool {
		return math.Abs(shift) < 40 && min(a.X1+shift, b.X1) > max(a.X0+shift, b.X0)
	}) && (after.HeaderRows == 0 || !slices.ContainsFunc(before.Cells, func(c TableCell) bool { return tablefind.IsFigure(c.Text) }))
}

func columnBoxes(t *Table) (boxes []Box) {
	for _, cell := range t.Cells {
		for len(boxes) <= cell.ColEnd {
			boxes = append(boxes, Box{})
		}
		boxes[cell.Col] = boxes[cell.Col].Union(cell.Box)
	}
	return boxes
}

// WriteTables writes the tables as one line of JSON.
func (d *Document) WriteTables(w io.Writer) error {
	tables, err := d.Tables()
	if err != nil {
		return err
	}
	cellKeys := []string{"row", "col", "rowEnd", "colEnd", "text"}
	list := make([]any, len(tables))
	for i, t := range tables {
		cells := make([]any, 0, len(t.Cells))
		for _, c := range t.Cells {
			if c.Text != "" {
				cells = append(cells, value.ObjectOf(cellKeys, []any{float64(c.Row), float64(c.Col), float64(c.RowEnd), float64(c.ColEnd), c.Text}))
			}
		}
		entry := value.NewObject("page", float64(max(1, t.Place.Page, t.Place.Slide)))
		if t.Place.Sheet != "" && d.Kind == KindWorkbook {
			entry.Set("sheet", t.Place.Sheet)
		}
		entry.Set("continues", t.Continues)
		entry.Set("cells", cells)
		list[i] = entry
	}
	return writeJSONLine(w, value.NewObject("tables", list))
}
