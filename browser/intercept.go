package browser

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/ocw-doc/ocw-doc/internal/weburl"
)

// A paused request whose answer fails belonged to a page that is gone, so those errors are dropped.

// socketQuestion is the prompt by which js/confine.js asks whether a web socket may open.
const socketQuestion = "ocw-doc: may this socket open?"

//go:embed js/confine.js
var confineScript string

// vet applies Options.Allow. It works on the whole browser, so it sees pop-ups, frames and workers too.
func (p *process) vet(e *fetch.EventRequestPaused) {
	if p.options.Allow(e.Request.URL) != nil {
		_ = do(p.life, p, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
		return
	}
	_ = do(p.life, p, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
}

// intercept pauses the page's requests, if any option needs to see them.
func (p *Page) intercept(ctx context.Context) error {
	var confined error
	if p.context.process.options.Allow != nil {
		confined = cmp.Or(
			p.AddInitScript(ctx, fmt.Sprintf("{%s\nconfine(%q)}", confineScript, socketQuestion)),
			do(ctx, p, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}))
	}
	options := p.context.options
	password := options.Proxy != nil && options.Proxy.Username+options.Proxy.Password != ""
	if !p.hollow && !password && options.Headers == nil && len(options.BlockResources) == 0 {
		return confined
	}
	return cmp.Or(confined, do(ctx, p, fetch.Enable, fetch.EnableParams{HandleAuthRequests: &password}))
}

// chains knows where each request under way began, before any redirect.
type chains struct {
	first       map[network.RequestID]string
	asked, page string // the ends of the main frame's last chain
}

// start gives the URL that led to a request. What a page asks of its own host was asked for with that page.
func (c *chains) start(e *fetch.EventRequestPaused, frame cdp.FrameID) string {
	asked, known := c.first[e.NetworkID]
	if !known || e.RedirectedRequestID == "" {
		asked = e.Request.URL
	}
	if c.first == nil {
		c.first = map[network.RequestID]string{}
	}
	c.first[e.NetworkID] = asked
	if e.FrameID == frame && e.ResourceType == network.ResourceTypeDocument {
		c.asked, c.page = asked, e.Request.URL
	} else if weburl.IsHTTP(asked) && weburl.IsHTTP(c.page) && weburl.Host(asked) == weburl.Host(c.page) {
		return c.asked
	}
	return asked
}

func (c *chains) note(event any) {
	switch e := event.(type) {
	case *network.EventLoadingFinished:
		delete(c.first, e.RequestID)
	case *network.EventLoadingFailed:
		delete(c.first, e.RequestID)
	}
}

func (p *Page) route(e *fetch.EventRequestPaused, asked string) {
	options := p.context.options
	switch {
	case p.hollow:
		_ = do(p.life, p, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: 200, Body: []byte("<html></html>"),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	case slices.Contains(options.BlockResources, strings.ToLower(string(e.ResourceType))):
		_ = do(p.life, p, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
	default:
		params := fetch.ContinueRequestParams{RequestID: e.RequestID}
		if options.Headers != nil {
			params.Headers = withHeaders(e.Request.Headers, options.Headers(e.Request.URL, asked))
		}
		_ = do(p.life, p, fetch.ContinueRequest, params)
	}
}

// withHeaders gives nil, which leaves the request alone, when there is nothing to add.
func withHeaders(own network.Headers, added map[string]string) []*fetch.HeaderEntry {
	if len(added) == 0 {
		return nil
	}
	merged := header(own)
	for name, text := range added {
		merged.Set(name, text)
	}
	var entries []*fetch.HeaderEntry
	for name, lines := range merged {
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: strings.Join(lines, ", ")})
	}
	return entries
}

// authenticate gives the password to the proxy alone, and once for each request.
func (p *Page) authenticate(e *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	p.mu.Lock()
	if e.AuthChallenge.Source == fetch.AuthChallengeSourceProxy && !p.asked[e.RequestID] {
		if p.asked == nil {
			p.asked = map[fetch.RequestID]bool{}
		}
		p.asked[e.RequestID] = true
		proxy := p.context.options.Proxy
		answer = &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: proxy.Username, Password: proxy.Password}
	}
	p.mu.Unlock()
	_ = do(p.life, p, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: answer})
}
