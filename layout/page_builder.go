package layout

import (
	"slices"
	"sync"
	"unsafe"
)

// A pageBuilder holds the buffers that turn a drawing into a page. Only the page itself is allocated anew.
type pageBuilder struct {
	drawing  Drawing
	angled   []Glyph
	runs     []glyphRun
	line     []Glyph
	text     []byte
	words    []wordDraft
	rowEnds  []int // into words
	uprights []Rule
	strokes  []Rule
}

var pageBuilders = sync.Pool{New: func() any { return new(pageBuilder) }}

func (b *pageBuilder) build(drawing *Drawing) *Page {
	page := &Page{NeedsOCR: drawing.NeedsOCR}
	angled, accented, ideographic := surveyGlyphs(drawing.Glyphs)
	if ideographic && findVertical(drawing.Glyphs) || angled {
		page.Turn = turnUpright(drawing)
		page.Angled = b.takeAngled(drawing)
	}
	if accented {
		attachAccents(drawing.Glyphs)
	}
	page.Width, page.Height = drawing.Width, drawing.Height
	page.Rules, page.Fills = owned(drawing.Rules), owned(drawing.Fills)
	page.Images, page.Curves = owned(drawing.Images), owned(drawing.Curves)
	page.Rows = b.buildRows(drawing.Glyphs, drawing.Rules)
	b.markStrokes(page)
	return page
}

// owned copies a list out of a buffer that will be used again.
func owned[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return slices.Clone(list)
}

// footprint is about how many bytes the page holds.
func (p *Page) footprint() int64 {
	size := (len(p.Rules) + len(p.Fills) + len(p.Images) + len(p.Curves)) * int(unsafe.Sizeof(Fill{}))
	add := func(cells []Cell) {
		for i := range cells {
			size += int(unsafe.Sizeof(Cell{})) + len(cells[i].Text) + len(cells[i].Words)*int(unsafe.Sizeof(Word{}))
		}
	}
	add(p.Angled)
	for _, row := range p.Rows {
		add(row.Cells)
	}
	return int64(size)
}

// workspace is about how many bytes it takes, for a while, to find the page's tables or labels.
func (p *Page) workspace() (size int64) {
	const perCell = 1600
	for _, row := range p.Rows {
		size += perCell * int64(len(row.Cells))
	}
	return size
}
