package layout

import (
	"io"
	"sort"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// pageView shows drawn pages.
type pageView struct{ flowView }

func (v pageView) blocks() ([]Block, error) {
	blocks, err := v.d.pageBlocks(true)
	return withRoles(blocks), err
}

// joinCells gives the text of a row's cells with a separator between them.
func joinCells(cells []Cell, separator string) string {
	if len(cells) == 1 {
		return cells[0].Text
	}
	var text strings.Builder
	for i := range cells {
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(cells[i].Text)
	}
	return text.String()
}

// rowText joins cells by a tab, rows by a newline and pages by two.
func (v pageView) rowText() (Text, error) {
	pages, err := v.d.Pages()
	if err != nil {
		return Text{}, err
	}
	var text strings.Builder
	starts := make([]int, len(pages))
	for p, page := range pages {
		if p > 0 {
			text.WriteString("\n\n")
		}
		starts[p] = text.Len()
		for r, row := range page.Rows {
			if r > 0 {
				text.WriteByte('\n')
			}
			text.WriteString(joinCells(row.Cells, "\t"))
		}
	}
	locate := func(start, end int) Place {
		p := sort.SearchInts(starts, start+1) - 1
		if p < 0 {
			return Place{}
		}
		place, at := Place{Page: pages[p].Number}, starts[p]
		for _, row := range pages[p].Rows {
			at = place.cover(row.Cells, at, start, end)
		}
		return place
	}
	return Text{String: text.String(), Locate: locate}, nil
}

// cover widens the place over those words of the cells that lie between the offsets start and end.
// The cells' text begins at the offset at, with one byte after each cell; the offset after them is returned.
func (p *Place) cover(cells []Cell, at, start, end int) int {
	for i := range cells {
		cell := &cells[i]
		if at < end && at+len(cell.Text) > start {
			p.coverWords(cell, start-at, end-at)
		}
		at += len(cell.Text) + 1
	}
	return at
}

func (p *Place) coverWord(word *Word) {
	p.Box = p.Box.Union(word.Box)
	if sure := float64(word.Confidence); sure > 0 && (p.Confidence == 0 || sure < p.Confidence) {
		p.Confidence = sure
	}
}

func (p *Place) coverWords(cell *Cell, start, end int) {
	if len(cell.Words) == 0 {
		p.Box = p.Box.Union(cell.Box)
	}
	at := 0
	for _, word := range cell.Words {
		at += max(0, strings.Index(cell.Text[at:], word.Text))
		if at < end && at+len(word.Text) > start {
			p.coverWord(&word)
		}
		at = min(at+len(word.Text), len(cell.Text))
	}
}

func (v pageView) writeJSON(w io.Writer) error {
	object, err := v.object()
	if err != nil {
		return err
	}
	return v.writeJSONWith(w, object, "outline", "fields", "metadata", "annotations", "attachments")
}

func (v pageView) data() (any, error) { return v.object() }

func (v pageView) object() (*value.Object, error) {
	pages, err := v.d.Pages()
	if err != nil {
		return nil, err
	}
	pageKeys := []string{"number", "width", "height", "rows"}
	rowKeys := []string{"top", "bottom", "cells", "text"}
	cellKeys := []string{"x", "y", "width", "height", "text"}
	list := make([]any, len(pages))
	for p, page := range pages {
		rows := make([]any, len(page.Rows))
		for r, row := range page.Rows {
			cells := make([]any, len(row.Cells))
			for c, cell := range row.Cells {
				cells[c] = value.ObjectOf(cellKeys, []any{cell.X0, cell.Y0, cell.Width(), cell.Height(), cell.Text})
			}
			rows[r] = value.ObjectOf(rowKeys, []any{row.Top, row.Bottom, cells, joinCells(row.Cells, "\t")})
		}
		list[p] = value.ObjectOf(pageKeys, []any{float64(page.Number), page.Width, page.Height, rows})
	}
	return value.NewObject("kind", string(KindPDF), "pages", list), nil
}
