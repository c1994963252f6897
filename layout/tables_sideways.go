package layout

import "github.com/ocw-doc/ocw-doc/layout/internal/tablefind"

// sidewaysTables finds the tables that lie on their side on an upright page, by turning that text upright.
// A page that is mostly sideways was turned as a whole when it was read.
func sidewaysTables(page *Page, find func(*tablefind.Page) []tablefind.Table) (tables []*Table) {
	const leastCells, leastColumns = 9, 3 // with fewer they are the labels of a chart
	if len(page.Angled) < leastCells {
		return nil
	}
	for _, angle := range [...]int{90, 270} {
		turned := turnedText(page, angle)
		if len(turned.Rows) < leastCells {
			continue
		}
		back := turnBy(-angle)
		for _, found := range find(evidenceOf(turned, turned.Rows)) {
			t := tableOf(found)
			t.Place.Box = back.box(t.Place.Box)
			for i := range t.Cells {
				t.Cells[i].Box = back.box(t.Cells[i].Box)
			}
			if len(columnBoxes(t)) >= leastColumns {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

// turnedText gives the text at one angle upright, a cell to a row, with the page's rules and fills.
func turnedText(page *Page, angle int) *Page {
	t, turned := turnBy(angle), &Page{Number: page.Number, Width: page.Height, Height: page.Width}
	for _, cell := range page.Angled {
		if int(cell.Angle) != angle {
			continue
		}
		words := make([]Word, len(cell.Words))
		for i, word := range cell.Words {
			word.Box = t.box(word.Box)
			words[i] = word
		}
		turned.Rows = append(turned.Rows, Row{Cells: []Cell{{Words: words}}})
	}
	for _, rule := range page.Rules {
		turned.Rules = append(turned.Rules, Rule{t.box(rule.Box)})
	}
	for _, fill := range page.Fills {
		turned.Fills = append(turned.Fills, Fill{t.box(fill.Box), fill.RGB})
	}
	return turned
}
