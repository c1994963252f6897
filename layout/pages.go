package layout

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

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
	if err := d.readPages(1, d.PageCount()); err != nil {
		return nil, err
	}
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
	if err := d.readPages(number, number); err != nil {
		return nil, err
	}
	return d.drawn.pages[number-1], nil // it is never written again
}

// slowLanes bounds the pages in OCR, across all documents.
var slowLanes = make(chan struct{}, runtime.GOMAXPROCS(0))

// readPages fills the cache. Pages are drawn in turn, and those with slow work left are finished side by side.
// Of several errors it gives the earliest page's.
func (d *Document) readPages(first, last int) error {
	d.drawn.mu.Lock()
	defer d.drawn.mu.Unlock()
	if d.drawn.pages == nil {
		d.drawn.pages = make([]*Page, d.PageCount())
	}
	for first <= last && d.drawn.pages[first-1] != nil {
		first++
	}
	if first > last {
		return nil
	}
	var slow sync.WaitGroup
	var failed atomic.Bool
	errs := make([]error, last-first+1)
	for number := first; number <= last && !failed.Load(); number++ {
		if d.drawn.pages[number-1] == nil {
			d.startPage(number, &slow, func(err error) {
				errs[number-first] = fault.InFile(d.Name, onPage(number, err))
				failed.Store(true)
			})
		}
	}
	slow.Wait()
	return cmp.Or(errs...)
}

func (d *Document) startPage(number int, slow *sync.WaitGroup, fail func(error)) {
	b, _ := pageBuilders.Get().(*pageBuilder)
	finish := func() {
		defer pageBuilders.Put(b)
		if err := d.finishPage(number, b); err != nil {
			fail(err)
		}
	}
	if err := d.drawPage(number, &b.drawing); err != nil {
		fail(err)
		return
	}
	if b.drawing.Rest == nil {
		finish()
		return
	}
	select {
	case slowLanes <- struct{}{}:
		slow.Go(func() {
			finish()
			<-slowLanes
		})
	case <-d.ctx.Done():
		fail(context.Cause(d.ctx))
	}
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

func (d *Document) drawPage(number int, into *Drawing) (err error) {
	defer fault.Recover(&err)
	into.Reset()
	return d.Drawings.DrawPage(d.ctx, number, into)
}

func (d *Document) finishPage(number int, b *pageBuilder) (err error) {
	defer fault.Recover(&err)
	if rest := b.drawing.Rest; rest != nil {
		b.drawing.Rest = nil
		if err := rest(d.ctx); err != nil {
			return err
		}
	}
	page := b.build(&b.drawing)
	page.Number = number
	work := page.workspace()
	err = limits.Charge(d.ctx, page.footprint()+work)
	if err = cmp.Or(err, limits.Charge(d.ctx, -work)); err != nil {
		return err
	}
	d.drawn.pages[number-1] = page
	return nil
}
