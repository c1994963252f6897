package office

import (
	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

func (t *ODFText) table(x *opc.Scanner) layout.Block {
	table := flow.NewTable(len(t.Tables))
	table.Nested = t.tableDepth > 0
	t.Tables = append(t.Tables, table)
	t.tableDepth++
	flow.EndTable(table, t.rows(x, table, 0))
	t.tableDepth--
	return layout.Block{Role: layout.RoleTable, Table: table, Place: table.Place}
}

// rows reads the rows of a table or of a group in it, and gives the number of the next row.
func (t *ODFText) rows(x *opc.Scanner, table *layout.Table, row int) int {
	for depth := x.Depth(); x.Child(depth); {
		switch string(x.Name()) {
		case "table-header-rows":
			row = t.rows(x, table, row)
			table.HeaderRows = row
		case "table-rows", "table-row-group":
			row = t.rows(x, table, row)
		case "table-row":
			last := flow.SpanEnd(row, x.AttrInt("number-rows-repeated", 1))
			for cells := t.cells(x); row <= last; row++ {
				for _, cell := range cells {
					cell.Row, cell.RowEnd = row, row+cell.RowEnd
					if err := flow.AddCell(t.ctx, table, cell); err != nil {
						x.Fail(err)
						return row
					}
				}
			}
		}
	}
	return row
}

// cells reads a row as if it were the first.
func (t *ODFText) cells(x *opc.Scanner) (cells []layout.TableCell) {
	col := 0
	for depth := x.Depth(); x.Child(depth); {
		last := flow.SpanEnd(col, x.AttrInt("number-columns-repeated", 1))
		if string(x.Name()) != "table-cell" {
			col = last + 1
			continue
		}
		rowEnd, width := flow.SpanEnd(0, x.AttrInt("number-rows-spanned", 1)), x.AttrInt("number-columns-spanned", 1)
		text, spans := flow.Join(t.Blocks(x))
		for first := col; col <= last; col++ {
			if text != "" || col == first { // a run of empty cells only pads the row
				cells = append(cells, layout.TableCell{Col: col, RowEnd: rowEnd, ColEnd: flow.SpanEnd(col, width), Text: text, Spans: spans})
			}
		}
	}
	return cells
}
