package layout

import (
	"sort"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// proseText is a document's paragraphs as one text, a line each. A printed footnote
// follows the paragraph that it interrupts, and other notes follow the body.
// The outline and its sections are offsets in that text.
type proseText struct {
	text       string
	paragraphs []paragraph // of the body, then the notes
	bodyCount  int
}

// A paragraph is a block as it is shown in the prose.
type paragraph struct {
	*Block
	start int
	shown string
}

func (p *paragraph) end() int { return p.start + len(p.shown) }

// shift is the offset of the block's own text, after its automatic number.
func (p *paragraph) shift() int { return len(p.shown) - len(p.Text) }

type (
	plainBlocksKey struct{}
	proseKey       struct{ running bool }
)

// plainBlocks is [Document.Blocks] without the cost of finding tables on pages.
func (d *Document) plainBlocks() ([]Block, error) {
	if d.Kind != KindPDF {
		return d.Blocks()
	}
	return Memo(d, plainBlocksKey{}, func() ([]Block, error) { return d.pageBlocks(false) })
}

// Prose gives the paragraphs in reading order, without running rows.
func (d *Document) Prose() (Text, error) {
	prose, err := d.prose(false)
	if err != nil {
		return Text{}, err
	}
	return Text{String: prose.text, Locate: prose.locate}, nil
}

func (d *Document) prose(running bool) (*proseText, error) {
	return Memo(d, proseKey{running}, func() (*proseText, error) {
		blocks, err := d.plainBlocks()
		return newProseText(blocks, running), err
	})
}

func newProseText(blocks []Block, running bool) *proseText {
	p := &proseText{paragraphs: make([]paragraph, 0, len(blocks))}
	length := 0
	add := func(b *Block) {
		if shown := b.shown(); shown != "" {
			p.paragraphs = append(p.paragraphs, paragraph{b, length, shown})
			length += len(shown) + 1
		}
	}
	for i := range blocks {
		if b := &blocks[i]; b.Role < RoleHeader || running && b.Role < RoleNote || b.isFootnote() {
			add(b)
		}
	}
	p.bodyCount = len(p.paragraphs)
	for i := range blocks {
		if blocks[i].Role == RoleNote && !blocks[i].isFootnote() {
			add(&blocks[i])
		}
	}
	var text strings.Builder
	text.Grow(length)
	for i := range p.paragraphs {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(p.paragraphs[i].shown)
	}
	p.text = text.String()
	return p
}

func (b *Block) isFootnote() bool {
	return b.Role == RoleNote && len(b.lines) > 0 && b.lines[0].opensNote()
}

func (p *proseText) body() []paragraph { return p.paragraphs[:p.bodyCount] }

func (p *proseText) bodyEnd() int {
	if p.bodyCount == 0 {
		return 0
	}
	return p.paragraphs[p.bodyCount-1].end()
}

// at gives the index of the paragraph that holds an offset, or -1 in an empty text.
func (p *proseText) at(offset int) int {
	return sort.Search(len(p.paragraphs), func(i int) bool { return p.paragraphs[i].start > offset }) - 1
}

// locate gives the place of a stretch, as far as it lies on one page.
func (p *proseText) locate(start, end int) (place Place) {
	first := p.at(start)
	for i := first; i >= 0 && i < len(p.paragraphs) && (i == first || p.paragraphs[i].start < end); i++ {
		para := &p.paragraphs[i]
		part := para.locate(start-para.start, end-para.start)
		if i == first {
			place = part
			continue
		}
		if part.Page != place.Page || part.Slide != place.Slide {
			break
		}
		place.Box = place.Box.Union(part.Box)
	}
	return place
}

// lines yields the start and the end of each printed line from an offset on.
func (p *proseText) lines(from int) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		for i := max(0, p.at(from)); i < p.bodyCount; i++ {
			para := &p.paragraphs[i]
			for n, start := 1, para.start; start < para.end(); n++ {
				end := para.end()
				if n < len(para.lines) {
					end = para.start + para.lines[n].start
				} else if cut := strings.IndexByte(p.text[start:end], '\n'); cut >= 0 {
					end = start + cut + 1
				}
				if end > from && !yield(max(start, from), end) {
					return
				}
				start = end
			}
		}
	}
}

// shown is a block's text as a reader sees it: after its number, or as rows of tab-separated cells.
func (b *Block) shown() string {
	switch {
	case b.Table != nil:
		return tabulate(b.Table)
	case b.Number != "":
		return b.Number + " " + b.Text
	}
	return b.Text
}

func tabulate(table *Table) string {
	var text strings.Builder
	row, col := 0, 0
	for _, cell := range table.Cells {
		if cell.Row != row && text.Len() > 0 {
			text.WriteByte('\n')
			col = 0
		}
		for ; col < cell.Col; col++ {
			text.WriteByte('\t')
		}
		row = cell.Row
		text.WriteString(value.Collapse(cell.Text))
	}
	return text.String()
}
