package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

// Until says how much of a page must have loaded. The zero value is [Load].
type Until string

// The points in a load.
const (
	Commit           Until = "commit"
	DOMContentLoaded Until = "domcontentloaded"
	Load             Until = "load"
	NetworkIdle      Until = "networkidle"
)

type stage int

const (
	stageCommitted stage = iota
	stageParsed
	stageLoaded
)

// A Visit is the end of a navigation.
type Visit struct {
	URL    string
	Status int // 0 when the document stayed and only its address changed
	Header http.Header
	Posted bool // the document answers a form, so loading its URL is not the same request
}

// A LoadError is a navigation that got no answer.
type LoadError struct {
	URL    string
	Code   string // Chromium's, such as net::ERR_CONNECTION_REFUSED
	Posted bool
}

func (e *LoadError) Error() string { return e.Code + " at " + e.URL }

// navigation is what the events have told of the main frame.
type navigation struct {
	url       string
	loader    cdp.LoaderID
	stage     stage
	requested bool // by the page; the browser has yet to begin
	underway  bool
	request   network.RequestID
	next      Visit  // as far as the request has come
	failure   string // of that request
	visit     Visit
	err       *LoadError // the document is an error page
	commits   int
	moves     int // changes of address within a document
}

func (n *navigation) busy() bool { return n.requested || n.underway }

func (p *Page) noteNavigation(event any) {
	n := &p.nav
	switch e := event.(type) {
	case *page.EventFrameRequestedNavigation:
		if e.FrameID == p.frame && e.Disposition == page.ClientNavigationDispositionCurrentTab {
			n.requested = true
		}
	case *page.EventFrameNavigated:
		if e.Frame.ID == p.frame {
			n.commit(e.Frame)
			p.world = 0
			p.context.noteOrigin(e.Frame.SecurityOrigin)
		}
	case *page.EventNavigatedWithinDocument:
		if e.FrameID == p.frame {
			if n.requested = false; n.url != e.URL {
				n.url = e.URL
				n.moves++
			}
		}
	case *page.EventLifecycleEvent:
		if e.FrameID == p.frame && e.LoaderID == n.loader {
			n.reach(e.Name)
		}
	case *page.EventFrameStoppedLoading:
		if e.FrameID == p.frame && !n.underway {
			n.stage = stageLoaded
		}
	default:
		n.noteRequest(event, p.frame)
	}
}

func (n *navigation) noteRequest(event any, frame cdp.FrameID) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.FrameID == frame && e.Type == network.ResourceTypeDocument {
			n.requested, n.underway, n.request, n.failure = false, true, e.RequestID, ""
			n.next = Visit{URL: e.Request.URL, Posted: e.Request.Method != http.MethodGet}
		}
	case *network.EventResponseReceived:
		if e.RequestID == n.request {
			n.next.Status, n.next.Header = int(e.Response.Status), header(e.Response.Headers)
		}
	case *network.EventLoadingFailed:
		if e.RequestID == n.request {
			// A download or a 204 leaves the old document; any other failure shows an error page.
			n.failure, n.underway = e.ErrorText, n.underway && !e.Canceled
		}
	}
}

func (n *navigation) commit(frame *cdp.Frame) {
	n.url, n.loader, n.stage = cmp.Or(frame.UnreachableURL, frame.URL+frame.URLFragment), frame.LoaderID, stageCommitted
	n.visit, n.err = Visit{}, nil
	if string(n.request) == string(frame.LoaderID) {
		n.visit, n.underway = n.next, false
	}
	// An error status with no body shows an error page too, but it is an answer.
	if frame.UnreachableURL != "" && n.visit.Status < http.StatusBadRequest {
		n.err = &LoadError{URL: n.url, Code: cmp.Or(n.failure, "net::ERR_FAILED"), Posted: n.visit.Posted}
	}
	n.requested = false
	n.commits++
}

func (n *navigation) reach(lifecycle string) {
	switch lifecycle {
	case "DOMContentLoaded":
		n.stage = max(n.stage, stageParsed)
	case "load":
		n.stage = stageLoaded
	}
}

func header(fields network.Headers) http.Header {
	result := http.Header{}
	for name, lines := range fields {
		for line := range strings.SplitSeq(fmt.Sprint(lines), "\n") {
			result.Add(name, line)
		}
	}
	return result
}

// URL is the address that the tab shows.
func (p *Page) URL() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.nav.url
}

// Loaded reports whether the document has loaded, with no other on its way.
func (p *Page) Loaded() bool {
	return p.holds(func() bool { return p.nav.stage == stageLoaded && !p.nav.busy() })
}

// Goto loads an absolute URL. An error status is a visit like any other.
func (p *Page) Goto(ctx context.Context, url string, until Until) (*Visit, error) {
	ctx, cancel := within(ctx, p.context.options.Timeout, url+" to load")
	defer cancel()
	mark := p.Mark()
	began, err := ask(ctx, p, page.Navigate, page.NavigateParams{URL: url})
	switch {
	case err != nil:
		p.stopLoading()
		return nil, err
	case began.IsDownload:
		return nil, fmt.Errorf("%s is %w", url, ErrDownload)
	case began.ErrorText == "net::ERR_ABORTED":
		return nil, &LoadError{URL: url, Code: began.ErrorText}
	case began.LoaderID == "": // only the fragment differs
		p.mu.Lock()
		defer p.mu.Unlock()
		p.nav.url = url
		return &Visit{URL: url}, nil
	}
	if err := p.await(ctx, func() bool { return p.nav.commits > mark.commits }); err != nil {
		return nil, err
	}
	return p.finishLoad(ctx, mark, until)
}

// stopLoading gives up a navigation that hangs, which would hold back every later command.
func (p *Page) stopLoading() {
	ctx, cancel := context.WithTimeout(p.life, closeTimeout)
	defer cancel()
	_ = do(ctx, p, page.StopLoading, cdp.Empty{})
}

// A Mark is a moment before an action that may navigate.
type Mark struct{ commits, moves int }

// Mark notes the present, for [Page.Settle].
func (p *Page) Mark() Mark {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Mark{p.nav.commits, p.nav.moves}
}

func (n *navigation) leftSince(mark Mark) bool {
	return n.busy() || mark != Mark{n.commits, n.moves}
}

// Settle waits for the load of a navigation that began after mark, or begins within grace.
// It gives nil when there was none.
func (p *Page) Settle(ctx context.Context, mark Mark, grace time.Duration) (*Visit, error) {
	if grace > 0 {
		brief, cancel := within(ctx, grace, "a navigation")
		defer cancel()
		if err := unlessTimeout(p.await(brief, func() bool { return p.nav.leftSince(mark) })); err != nil {
			return nil, err
		}
	}
	if !p.holds(func() bool { return p.nav.leftSince(mark) }) {
		return nil, nil
	}
	ctx, cancel := within(ctx, p.context.options.Timeout, "the next page to load")
	defer cancel()
	return p.finishLoad(ctx, mark, Load)
}

func (p *Page) holds(condition func() bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return condition()
}

// finishLoad follows the page through any further navigation that it starts while it loads.
func (p *Page) finishLoad(ctx context.Context, mark Mark, until Until) (*Visit, error) {
	wanted := stageLoaded
	switch until {
	case Commit:
		wanted = stageCommitted
	case DOMContentLoaded:
		wanted = stageParsed
	}
	var ended navigation
	err := p.awaitStart(ctx)
	if err == nil {
		err = p.await(ctx, func() bool {
			ended = p.nav
			return !ended.busy() && (ended.stage >= wanted || ended.commits == mark.commits)
		})
	}
	if err == nil && until == NetworkIdle {
		err = p.awaitQuiet(ctx)
	}
	switch {
	case err != nil:
		p.stopLoading()
		return nil, err
	case ended.commits > mark.commits && ended.err != nil:
		return nil, ended.err
	case ended.commits > mark.commits:
		ended.visit.URL = ended.url
		return &ended.visit, nil
	case ended.moves > mark.moves:
		return &Visit{URL: ended.url}, nil
	}
	return nil, nil
}

// awaitStart forgets a navigation that the page asked for and the browser never began,
// such as a link to another program.
func (p *Page) awaitStart(ctx context.Context) error {
	brief, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	err := p.await(brief, func() bool { return !p.nav.requested })
	if err != nil && ctx.Err() == nil && brief.Err() != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.nav.requested = false
		return nil
	}
	return err
}
