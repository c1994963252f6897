package layout

import (
	"context"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/layout/internal/tablefind"
)

// A TableHint is what a user knows of the tables that they want from pages, or from a deck's text boxes.
type TableHint struct {
	Header, Until, Slide Pattern                  // only Header is required
	HeaderRows           int                      // the least number of printed lines in the header
	Align                string                   // "top", "center" or "bottom"; anything else is worked out
	FillsDown            func(column string) bool // whether the user fills that column down; may be nil
	KeepRunning          bool                     // running headers and footers count as rows
	IncludeHidden        bool                     // hidden slides are read too
	First                bool                     // only the first table is wanted
}

// HeadedTables gives each table whose header the hint matches, from that header on and joined over its pages.
func (d *Document) HeadedTables(hint TableHint) ([]*Table, error) {
	search := d.searchPages
	if d.Deck != nil {
		search = d.searchShapes
	}
	tables, err := search(hint, hint.forFinder(false))
	if err == nil && len(tables) == 0 {
		return search(hint, hint.forFinder(true))
	}
	return tables, err
}

func (h TableHint) forFinder(wrapped bool) tablefind.Hint {
	hint := tablefind.Hint{HeaderRows: h.HeaderRows, FillsDown: h.FillsDown, Wrapped: wrapped,
		Align: tablefind.Align(1 + slices.Index([]string{"top", "center", "bottom"}, h.Align))}
	hint.Header = func(text string) int {
		if at := h.Header.FindStringSubmatchIndex(text); at != nil {
			return at[0]
		}
		return -1
	}
	if h.Until != nil {
		hint.Until = h.Until.MatchString
	}
	return hint
}

func (d *Document) searchPages(hint TableHint, finder tablefind.Hint) ([]*Table, error) {
	search := &tablefind.Search{Hint: finder}
	var tables []*Table
	searchAlone := func(page *tablefind.Page) []tablefind.Table {
		alone := &tablefind.Search{Hint: finder}
		alone.Add(page)
		return alone.Tables()
	}
	for number := 1; number <= d.PageCount(); number++ {
		if hint.First && (search.Started() > 1 || search.Started() == 1 && !search.Open()) {
			break
		}
		page, rows, err := d.visibleRows(number, hint.KeepRunning)
		if err != nil {
			return nil, err
		}
		tables = append(tables, sidewaysTables(page, searchAlone)...)
		rows = withMatchingRows(rows, page.Rows, hint.Header)
		if search.Open() || finder.Wrapped && mayHoldTable(page, rows) || slices.ContainsFunc(rows, func(r Row) bool { return mayOpenTable(r, hint.Header) }) {
			search.Add(evidenceOf(page, rows))
		}
	}
	for _, found := range search.Tables() {
		tables = append(tables, tableOf(found))
	}
	slices.SortStableFunc(tables, func(a, b *Table) int { return a.Place.Page - b.Place.Page })
	if len(tables) == 0 {
		_, err := d.Pages() // says so if they all need OCR
		return nil, err
	}
	return tables, nil
}

// visibleRows gives a page and the rows of it that a query sees.
func (d *Document) visibleRows(number int, keepRunning bool) (*Page, []Row, error) {
	if err := context.Cause(d.ctx); err != nil {
		return nil, nil, err
	}
	page, err := d.Page(number)
	if err != nil {
		return nil, nil, err
	}
	if keepRunning {
		return page, page.Rows, nil
	}
	rows, err := d.BodyRows(number)
	return page, rows, err
}

// withMatchingRows puts back a header that was taken for a running row.
func withMatchingRows(body, all []Row, header Pattern) []Row {
	if len(body) == len(all) {
		return body
	}
	kept := make([]Row, 0, len(all))
	for _, row := range all {
		if len(body) > 0 && body[0].Top >= row.Bottom {
			kept, body = append(kept, body[0]), body[1:]
		} else if len(row.Cells) > 1 && header.MatchString(joinCells(row.Cells, " ")) {
			kept = append(kept, row)
		}
	}
	return append(kept, body...)
}

// mayOpenTable tests a row from each of its cells on, as a table may have something else to its left.
func mayOpenTable(row Row, header Pattern) bool {
	text := joinCells(row.Cells, " ")
	for i := range row.Cells {
		if header.MatchString(text) {
			return true
		}
		text = text[min(len(text), len(row.Cells[i].Text)+1):]
	}
	return false
}

func (d *Document) searchShapes(hint TableHint, finder tablefind.Hint) ([]*Table, error) {
	var tables []*Table
	for _, slide := range d.Deck.Slides {
		if slide.Hidden && !hint.IncludeHidden || hint.Slide != nil && !hint.Slide.MatchString(slide.Title) {
			continue
		}
		evidence, boxes := shapeEvidence(slide)
		search := &tablefind.Search{Hint: finder}
		search.Add(evidence)
		for _, found := range search.Tables() {
			t := tableOf(found)
			t.Place = Place{Slide: slide.Number}
			for i := range t.Cells {
				box, whole := boxes[found.Cells[i].Box]
				if !whole {
					box = Box(found.Cells[i].Box)
				}
				t.Cells[i].Box, t.Cells[i].Page, t.Place.Box = box, 0, t.Place.Box.Union(box)
			}
			tables = append(tables, t)
		}
	}
	return tables, context.Cause(d.ctx)
}

// shapeEvidence sets each text box as one line of text. It also gives each line's own box.
func shapeEvidence(slide *Slide) (*tablefind.Page, map[tablefind.Box]Box) {
	evidence, boxes := &tablefind.Page{}, map[tablefind.Box]Box{}
	for _, shape := range slide.Shapes {
		texts := strings.Fields(shape.Text)
		size, inset := 0.7*min(max(shape.Height(), 10), 40), min(4, shape.Width()/4)
		line := tablefind.Box{X0: shape.X0 + inset, Y0: shape.Y0, X1: shape.X1 - inset, Y1: shape.Y0 + size}
		words := make([]tablefind.Word, len(texts))
		for i, text := range texts {
			words[i] = tablefind.Word{Box: line, Text: text}
		}
		evidence.Texts, boxes[line] = append(evidence.Texts, words), shape.Box
	}
	return evidence, boxes
}
