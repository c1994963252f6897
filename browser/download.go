package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// A File is a finished download.
type File struct {
	Name, URL string
	Data      []byte
}

// A download waits for the file that one page is about to fetch.
type download struct {
	page   *Page
	folder string
	begun  map[string]*cdpbrowser.EventDownloadWillBegin
	ended  chan *cdpbrowser.EventDownloadWillBegin // nil when it was cancelled
}

// onEvent hears of every download in the browser. One from a frame or a pop-up is
// the page's if it lands in this context's folder, and no sibling page began it.
func (d *download) onEvent(event any) {
	switch e := event.(type) {
	case *cdpbrowser.EventDownloadWillBegin:
		if e.FrameID == d.page.frame || !d.page.context.hasPage(e.FrameID) {
			d.begun[e.GUID] = e
		}
	case *cdpbrowser.EventDownloadProgress:
		begun := d.begun[e.GUID]
		if begun == nil || e.State == cdpbrowser.DownloadProgressStateInProgress {
			return
		}
		if _, err := os.Stat(filepath.Join(d.folder, e.GUID)); err != nil && begun.FrameID != d.page.frame {
			return
		}
		if e.State == cdpbrowser.DownloadProgressStateCanceled {
			begun = nil
		}
		select {
		case d.ended <- begun:
		default:
		}
	}
}

func (c *Context) hasPage(frame cdp.FrameID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.pages, func(p *Page) bool { return p.frame == frame })
}

// Download runs start, such as a click, and waits for the file that it fetches. A limit of 0 is the context's.
func (p *Page) Download(ctx context.Context, limit time.Duration, start func() error) (*File, error) {
	folder, err := p.context.allowDownloads(ctx)
	if err != nil {
		return nil, err
	}
	d := &download{page: p, folder: folder, begun: map[string]*cdpbrowser.EventDownloadWillBegin{}, ended: make(chan *cdpbrowser.EventDownloadWillBegin, 1)}
	defer p.context.process.receive(d)()
	if err := start(); err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, cmp.Or(limit, p.context.options.Timeout), "a download")
	defer cancel()
	select {
	case begun := <-d.ended:
		return d.collect(ctx, begun)
	case <-p.life.Done():
		return nil, ErrClosed
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (d *download) collect(ctx context.Context, begun *cdpbrowser.EventDownloadWillBegin) (*File, error) {
	if begun == nil {
		return nil, errors.New("the download was cut off")
	}
	path := filepath.Join(d.folder, begun.GUID)
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s was saved on the remote browser's machine; fetch it with a request step", begun.SuggestedFilename)
	}
	defer os.Remove(path) //nolint:errcheck // the folder goes with the context
	if err := cmp.Or(limits.FileMemory.Check(info.Size()), ctx.Err()); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return &File{Name: begun.SuggestedFilename, URL: begun.URL, Data: data}, err
}

func (p *process) receive(d *download) (stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.receivers[d] = struct{}{}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.receivers, d)
	}
}

// denyDownloads keeps a file that no one asked for out of the user's own folder.
func (c *Context) denyDownloads(ctx context.Context) error {
	return do(ctx, c.process, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: c.id,
	})
}

func (c *Context) allowDownloads(ctx context.Context) (folder string, err error) {
	c.mu.Lock()
	if c.downloads == "" {
		c.downloads, err = os.MkdirTemp(c.process.scratch.folder, "downloads-")
	}
	folder = c.downloads
	c.mu.Unlock()
	if err != nil {
		return "", err
	}
	return folder, do(ctx, c.process, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: c.id, DownloadPath: folder, EventsEnabled: new(true),
	})
}
