package layout

import (
	"context"
	"unicode/utf8"
)

// A testCell is text whose baseline starts at x, y. With no width, a character is half its size wide;
// with no size, that is 10.
type testCell struct {
	page              int // from 1; 0 is the first page too
	x, y, width, size float64
	text              string
	style             Style
}

// testPages draws prepared pages.
type testPages []Drawing

func (p testPages) PageCount() int { return len(p) }

func (p testPages) DrawPage(_ context.Context, number int, into *Drawing) error {
	page := p[number-1]
	into.Width, into.Height = page.Width, page.Height
	into.Glyphs = append(into.Glyphs, page.Glyphs...)
	into.Rules = append(into.Rules, page.Rules...)
	into.Fills = append(into.Fills, page.Fills...)
	into.Images = append(into.Images, page.Images...)
	into.Curves = append(into.Curves, page.Curves...)
	return nil
}

// drawCells lays cells out on pages of 612 by 792, to which a test may add rules and fills.
func drawCells(cells ...testCell) testPages {
	var pages testPages
	for _, cell := range cells {
		for len(pages) < max(1, cell.page) {
			pages = append(pages, Drawing{Width: 612, Height: 792})
		}
		if cell.size == 0 {
			cell.size = 10
		}
		advance := cell.size / 2
		if cell.width > 0 {
			advance = cell.width / float64(utf8.RuneCountInString(cell.text))
		}
		page := &pages[max(1, cell.page)-1]
		for i, r := range []rune(cell.text) {
			page.Glyphs = append(page.Glyphs, Glyph{X: float32(cell.x + float64(i)*advance), Y: float32(cell.y),
				Advance: float32(advance), Size: float32(cell.size), Rune: r, Style: cell.style})
		}
	}
	return pages
}

func (p testPages) document() *Document {
	d := NewDocument(context.Background(), KindPDF, "pdf", "test.pdf")
	d.Drawings = p
	return d
}
