package layout

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
)

const ocrRemedy = "install Tesseract and pdftoppm (Debian: tesseract-ocr, poppler-utils), and leave OCR on"

// pageCache holds the pages read so far. Its lock also keeps calls to the source apart.
type pageCache struct {
	mu    sync.Mutex
	pages []*Page
}

// PageCount is the number of drawn pages.
func (d *Document) PageCount() int {
	if d.Drawings == nil {
		return 0
	}
	return d.Drawings.PageCount()
}

// Page gives the page of that number, from 1. It is read when first asked for.
func (d *Document) Page(number int) (*Page, error) {
	page, err := d.cachedPage(number)
	if err != nil || !page.NeedsOCR {
		return page, err
	}
	return page, d.checkReadable()
}

// Pages gives every page. A document whose pages all need OCR gives [fault.ErrNeedsOCR].
func (d *Document) Pages() ([]*Page, error) {
	pages := make([]*Page, d.PageCount())
	for i := range pages {
		var err error
		if pages[i], err = d.Page(i + 1); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// UnreadPages lists the pages read so far that need OCR and did not get it.
func (d *Document) UnreadPages() (numbers []int) {
	d.drawn.mu.Lock()
	defer d.drawn.mu.Unlock()
	for _, page := range d.drawn.pages {
		if page != nil && page.NeedsOCR {
			numbers = append(numbers, page.Number)
		}
	}
	return numbers
}

type readableKey struct{}

// checkReadable is called once a page needs OCR. It fails if no other page has text, and else warns.
func (d *Document) checkReadable() error {
	_, err := Memo(d, readableKey{}, func() (readable bool, err error) {
		for number := 1; number <= d.PageCount(); number++ {
			page, err := d.cachedPage(number)
			if err != nil {
				return false, err
			}
			readable = readable || !page.NeedsOCR && len(page.Rows) > 0
		}
		if !readable {
			return false, fault.InFile(d.Name, fault.New("", ocrRemedy, "%w: its text is only a picture", fault.ErrNeedsOCR))
		}
		d.Warn(fmt.Sprintf("needs OCR to read %s, where the text is only a picture; %s", pageRanges(d.UnreadPages()), ocrRemedy))
		return true, nil
	})
	return err
}

// pageRanges spells rising page numbers as "pages 2-4, 7".
func pageRanges(numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprint("page ", numbers[0])
	}
	list := fmt.Append(nil, "pages ", numbers[0])
	for i := 1; i < len(numbers); i++ {
		if numbers[i] != numbers[i-1]+1 {
			list = fmt.Append(list, ", ", numbers[i])
		} else if i+1 == len(numbers) || numbers[i+1] != numbers[i]+1 {
			list = fmt.Append(list, "-", numbers[i])
		}
	}
	return string(list)
}

func (d *Document) cachedPage(number int) (*Page, error) {
	if number < 1 || number > d.PageCount() {
		return nil, fault.InFile(d.Name, fault.New("", "", "there is no page %d: the document has %d", number, d.PageCount()))
	}
	d.drawn.mu.Lock()
	defer d.drawn.mu.Unlock()
	if d.drawn.pages == nil {
		d.drawn.pages = make([]*Page, d.PageCount())
	}
	if d.drawn.pages[number-1] == nil {
		page, err := d.readPage(number)
		if err != nil {
			return nil, fault.InFile(d.Name, onPage(number, err))
		}
		d.drawn.pages[number-1] = page
	}
	return d.drawn.pages[number-1], nil
}

func onPage(number int, err error) error {
	known, ok := err.(*fault.Error)
	if !ok || known.Place != "" {
		return err
	}
	placed := *known
	placed.Place = fmt.Sprint("page ", number)
	return &placed
}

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

func (d *Document) readPage(number int) (page *Page, err error) {
	defer fault.Recover(&err)
	b, _ := pageBuilders.Get().(*pageBuilder)
	defer pageBuilders.Put(b)
	b.drawing.Reset()
	if err := d.Drawings.DrawPage(d.ctx, number, &b.drawing); err != nil {
		return nil, err
	}
	page = b.build(&b.drawing)
	page.Number = number
	return page, limits.Charge(d.ctx, page.footprint())
}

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
