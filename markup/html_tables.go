package markup

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

type htmlTables struct {
	all    []*layout.Table // in document order, nested ones included
	byNode map[*html.Node]*layout.Table
}

type tablesKey struct{}

func tablesOf(doc *layout.Document) (htmlTables, error) {
	return layout.Memo(doc, tablesKey{}, func() (htmlTables, error) {
		found := htmlTables{byNode: map[*html.Node]*layout.Table{}}
		root, err := DOM(doc)
		if err != nil {
			return found, err
		}
		for n := range root.Descendants() {
			if n.DataAtom != atom.Table || n.Type != html.ElementNode {
				continue
			}
			table := flow.NewTable(len(found.all))
			if err := fillTable(table, rowsOf(n)); err != nil {
				return found, err
			}
			found.all, found.byNode[n] = append(found.all, table), table
		}
		return found, nil
	})
}

func rowsOf(table *html.Node) (rows []*html.Node) {
	for group := range table.ChildNodes() {
		for row := range group.ChildNodes() {
			if row.DataAtom == atom.Tr {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// fillTable gives each cell the first slot that no earlier span covers.
func fillTable(table *layout.Table, rows []*html.Node) error {
	var freeFrom []int // by column, the first row that is not covered
	groupEnd := -1
	for r, row := range rows {
		for groupEnd < r || groupEnd+1 < len(rows) && rows[groupEnd+1].Parent == row.Parent {
			groupEnd++
		}
		if row.Parent.DataAtom == atom.Thead && table.HeaderRows == r {
			table.HeaderRows++
		}
		col := 0
		for n := range row.ChildNodes() {
			if n.DataAtom != atom.Td && n.DataAtom != atom.Th {
				continue
			}
			for col < len(freeFrom) && freeFrom[col] > r {
				col++
			}
			cell := layout.TableCell{Row: r, Col: col, Text: cellText(n)}
			cell.ColEnd = flow.SpanEnd(col, span(n, "colspan"))
			cell.RowEnd = min(r+span(n, "rowspan"), len(rows)) - 1
			if strings.TrimSpace(attribute(n, "rowspan")) == "0" {
				cell.RowEnd = groupEnd
			}
			if err := limits.TableSlots.Check(int64(len(rows)) * int64(cell.ColEnd+1)); err != nil {
				return err
			}
			for ; col <= cell.ColEnd; col++ {
				if col == len(freeFrom) {
					freeFrom = append(freeFrom, 0)
				}
				freeFrom[col] = max(freeFrom[col], cell.RowEnd+1)
			}
			table.Cells = append(table.Cells, cell)
		}
	}
	return nil
}

// span reads the leading digits of an attribute, as browsers do.
func span(cell *html.Node, name string) int {
	text := strings.TrimSpace(attribute(cell, name))
	if text == "" {
		return 1
	}
	n, _ := strconv.ParseInt(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))], 10, 24) // 0, or capped
	return max(1, int(n))
}

func cellText(cell *html.Node) string {
	var text strings.Builder
	writeShownText(&text, cell)
	return value.Collapse(text.String())
}

func writeShownText(text *strings.Builder, parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case n.Type != html.ElementNode || neverShown(n) || isHidden(n):
		case n.DataAtom == atom.Br || isBlock(n):
			text.WriteByte(' ')
			writeShownText(text, n)
			text.WriteByte(' ')
		default:
			writeShownText(text, n)
		}
	}
}
