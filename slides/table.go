package slides

import (
	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

func (t *treeReader) table(x *opc.Scanner, box layout.Box) {
	table := newTable(t.slide, box)
	columnEdges, rowEdges := []float64{box.X0}, []float64{box.Y0}
	for depth := x.Depth(); x.Child(depth); {
		switch string(x.Name()) {
		case "tblGrid":
			for grid := x.Depth(); x.Child(grid); {
				columnEdges = append(columnEdges, columnEdges[len(columnEdges)-1]+points(x, "w"))
			}
		case "tr":
			row := len(rowEdges) - 1
			rowEdges = append(rowEdges, rowEdges[row]+points(x, "h"))
			t.row(x, table, row)
		}
	}
	flow.EndTable(table, len(rowEdges)-1)
	edge := func(edges []float64, at int) float64 { return edges[min(at, len(edges)-1)] }
	for i := range table.Cells {
		cell := &table.Cells[i]
		cell.Box = layout.Box{X0: edge(columnEdges, cell.Col), Y0: edge(rowEdges, cell.Row), X1: edge(columnEdges, cell.ColEnd+1), Y1: edge(rowEdges, cell.RowEnd+1)}
	}
}

// row reads cells, each of which is stored, even those that a merge covers.
func (t *treeReader) row(x *opc.Scanner, table *layout.Table, row int) {
	for depth, col := x.Depth(), 0; x.Child(depth); col++ {
		if string(x.Name()) != "tc" || x.AttrBool("hMerge") || x.AttrBool("vMerge") {
			continue
		}
		cell := layout.TableCell{Row: row, Col: col, RowEnd: flow.SpanEnd(row, x.AttrInt("rowSpan", 1)), ColEnd: flow.SpanEnd(col, x.AttrInt("gridSpan", 1))}
		for inside := x.Depth(); x.Child(inside); {
			if string(x.Name()) == "txBody" {
				cell.Text, cell.Spans = flow.Join(t.paragraphs(x, bullets{}))
			}
		}
		x.Fail(flow.AddCell(t.doc.Context(), table, cell))
	}
}
