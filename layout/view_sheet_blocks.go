package layout

import (
	"cmp"
	"slices"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// tableCellBytes is about what a TableCell and its text take, with its part of a view.
const tableCellBytes = 200

// blocks gives each visible sheet as a heading, its title lines, one table of displayed text, and its comments.
func (v sheetView) blocks() ([]Block, error) {
	var blocks []Block
	for _, sheet := range v.d.visibleSheets() {
		details, err := sheet.Details()
		if err != nil {
			return nil, err
		}
		cells, err := v.shownCells(sheet)
		if err != nil {
			return nil, err
		}
		if len(cells) > 0 && !sheet.Bare {
			blocks = append(blocks, Block{Role: RoleHeading, Level: 1, Text: sheet.Name, Place: Place{Sheet: sheet.Name}})
		}
		titles := titleCount(cells)
		for _, cell := range cells[:titles] {
			blocks = append(blocks, Block{Text: cell.Text, Place: Place{Sheet: sheet.Name, Cell: CellName(cell.Row, cell.Col)}})
		}
		if len(cells) > 0 {
			table := closeUp(sheet.Name, cells[titles:], details.Merges)
			blocks = append(blocks, Block{Role: RoleTable, Table: table, Place: table.Place})
		}
		for _, note := range details.Comments {
			blocks = append(blocks, Block{Role: RoleComment, Text: note.Text, Place: Place{Sheet: sheet.Name, Cell: CellName(note.Row, note.Col)}})
		}
	}
	return blocks, nil
}

// shownCells lists the visible cells that hold something, at their places in the sheet.
func (v sheetView) shownCells(sheet *Sheet) ([]TableCell, error) {
	count := 0 // first, as a list that grows is held twice
	err := sheet.eachShown(func(int, int, *SheetCell) { count++ })
	if err = cmp.Or(err, limits.Charge(v.d.ctx, int64(count)*tableCellBytes)); err != nil {
		return nil, err
	}
	cells := make([]TableCell, 0, count)
	err = sheet.eachShown(func(row, col int, cell *SheetCell) {
		cells = append(cells, TableCell{Row: row, Col: col, RowEnd: row, ColEnd: col, Text: value.Trim(cell.Shown())})
	})
	return cells, err
}

func (s *Sheet) eachShown(visit func(row, col int, cell *SheetCell)) error {
	return s.walk(&SheetDetails{}, func(row *SheetRow) bool {
		for col, cell := range row.visibleCells() {
			if !row.Hidden && !cell.blank() {
				visit(row.Index, col, cell)
			}
		}
		return true
	})
}

// titleCount counts the rows of one cell that stand above the first wider row.
func titleCount(cells []TableCell) int {
	for i := 1; i < len(cells); i++ {
		if cells[i].Row == cells[i-1].Row {
			return i - 1
		}
	}
	return 0
}

// closeUp makes a table of a sheet's cells, without the rows and columns that hold none.
func closeUp(name string, cells []TableCell, merges []CellRange) *Table {
	var rows, cols []int
	var used ColumnSet
	for _, cell := range cells {
		if used.Add(cell.Col); len(rows) == 0 || rows[len(rows)-1] != cell.Row {
			rows = append(rows, cell.Row)
		}
	}
	for col := range used {
		if used[col] {
			cols = append(cols, col)
		}
	}
	spans := make(map[[2]int]CellRange, len(merges))
	for _, merge := range merges {
		spans[[2]int{merge.Row, merge.Col}] = merge
	}
	lastUpTo := func(kept []int, at int) int {
		after, _ := slices.BinarySearch(kept, at+1)
		return after - 1
	}
	for i := range cells {
		cell := &cells[i]
		if span, merged := spans[[2]int{cell.Row, cell.Col}]; merged {
			cell.RowEnd, cell.ColEnd = span.RowEnd, span.ColEnd
		}
		cell.Row, cell.RowEnd = lastUpTo(rows, cell.Row), lastUpTo(rows, cell.RowEnd)
		cell.Col, cell.ColEnd = lastUpTo(cols, cell.Col), lastUpTo(cols, cell.ColEnd)
	}
	covered := CellRange{rows[0], cols[0], rows[len(rows)-1], cols[len(cols)-1]}
	return &Table{Name: name, Place: Place{Sheet: name, Cell: covered.String()}, Cells: cells}
}
