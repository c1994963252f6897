package browser

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"
)

// A Submission is a request with an effect that a page's script has sent to the page's own site.
type Submission struct {
	Method, URL string
	Failure     string // such as HTTP 500; empty if the site took it
	id          network.RequestID
	answered    bool
}

// submissions are those made since [Page.WatchSubmissions].
type submissions []Submission

func (s *submissions) note(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		reads := e.Request.Method == http.MethodGet || e.Request.Method == http.MethodHead
		if isByScript(e) && !reads && e.RedirectResponse == nil && siteOf(e.Request.URL) == siteOf(e.DocumentURL) {
			*s = append(*s, Submission{Method: e.Request.Method, URL: e.Request.URL, id: e.RequestID})
		}
	case *network.EventResponseReceived:
		if e.Response.Status >= http.StatusBadRequest {
			s.answer(e.RequestID, "HTTP "+strconv.Itoa(int(e.Response.Status)))
		}
		s.answer(e.RequestID, "")
	case *network.EventLoadingFailed:
		s.answer(e.RequestID, e.ErrorText)
	}
}

// answer keeps the first word on a request.
func (s *submissions) answer(id network.RequestID, failure string) {
	for i := range *s {
		if sent := &(*s)[i]; sent.id == id && !sent.answered {
			sent.answered, sent.Failure = true, failure
		}
	}
}

func isOpen(s Submission) bool  { return !s.answered }
func isTaken(s Submission) bool { return s.answered && s.Failure == "" }

// siteOf gives the registered domain of a URL, so that a page and its API count as one site.
func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil && net.ParseIP(parsed.Hostname()) == nil {
		return site
	}
	return parsed.Hostname()
}

// WatchSubmissions starts to note what the page's scripts send, for [Page.AwaitSubmissions].
func (p *Page) WatchSubmissions() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traffic.submitted = &submissions{}
}

// AwaitSubmissions waits for the answers to what the page's scripts have sent since [Page.WatchSubmissions],
// or for another page. If they sent something and the site took none of it, it gives the first that failed.
func (p *Page) AwaitSubmissions(ctx context.Context) (refused *Submission, err error) {
	ctx, cancel := within(ctx, p.context.options.Timeout, "the site to answer what the page sent")
	defer cancel()
	sent, err := p.awaitSubmissions(ctx)
	if err == nil && len(sent) > 0 && !slices.ContainsFunc(sent, isTaken) {
		// A page may renew its login and try again.
		if err = p.Pause(ctx, quietTime); err == nil {
			sent, err = p.awaitSubmissions(ctx)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traffic.submitted = nil
	switch {
	case slices.ContainsFunc(sent, isTaken): // one that is still open may be meant to stay so
		return nil, unlessTimeout(err)
	case err != nil || len(sent) == 0:
		return nil, err
	}
	return &sent[0], nil
}

func (p *Page) awaitSubmissions(ctx context.Context) (sent submissions, err error) {
	err = p.await(ctx, func() bool {
		if p.traffic.submitted == nil { // the page has left, and took its requests along
			return true
		}
		sent = slices.Clone(*p.traffic.submitted)
		return !slices.ContainsFunc(sent, isOpen)
	})
	return sent, err
}
