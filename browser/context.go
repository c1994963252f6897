package browser

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
)

// ContextOptions hold for every page of a context.
type ContextOptions struct {
	Timeout       time.Duration // of each action and navigation; 30 s by default
	UserAgent     string
	Width, Height int // the viewport; 1280 by 720 by default, or the window when it is shown
	Proxy         *Proxy
	InsecureTLS   bool

	// Headers gives the headers to add to a request, so that each can stay with its own host.
	// asked is where the request began, or else the page that makes it, before any redirect.
	Headers func(url, asked string) map[string]string
	// BlockResources lists kinds of request that are dropped: image, font, media, stylesheet…
	BlockResources []string
	// Shared uses the browser's own cookies and storage, as a profile always does.
	Shared bool
	// OnDialog hears of each alert, confirm and prompt. They are dismissed.
	OnDialog func(kind, message string)
}

// A Proxy carries a context's requests.
type Proxy struct {
	Server             string // http://, https:// or socks5://
	Username, Password string
	Bypass             string // hosts, separated by commas
}

// bypassList also cancels Chromium's own exemption of loopback addresses.
func (p *Proxy) bypassList() string {
	rules := []string{"<-loopback>"}
	for host := range strings.SplitSeq(p.Bypass, ",") {
		if host = strings.TrimSpace(host); host != "" {
			rules = append(rules, host)
		}
	}
	return strings.Join(rules, ";")
}

// A Context is a set of pages with cookies and storage of their own.
type Context struct {
	process *process
	options ContextOptions
	id      cdp.BrowserContextID // empty for the browser's own
	release func()

	mu        sync.Mutex
	pages     []*Page
	origins   []string // of the documents that were shown
	downloads string   // a folder, made for the first download
}

// NewContext starts the browser if it is not running, and opens a context in it.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	options.Timeout = cmp.Or(options.Timeout, 30*time.Second)
	c, err := b.newContext(ctx, options)
	if errors.Is(err, ErrClosed) { // it died a moment ago
		c, err = b.newContext(ctx, options)
	}
	return c, err
}

func (b *Browser) newContext(ctx context.Context, options ContextOptions) (*Context, error) {
	running, err := b.running(ctx)
	if err != nil {
		return nil, err
	}
	c := &Context{process: running, options: options, release: func() {}}
	if b.options.Profile != "" {
		return c, c.denyDownloads(ctx)
	} else if options.Shared {
		return c, nil
	}
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if proxy := options.Proxy; proxy != nil {
		if proxy, c.release, err = running.guardSockets(ctx, proxy); err != nil {
			return nil, err
		}
		params.ProxyServer, params.ProxyBypassList = proxy.Server, proxy.bypassList()
	}
	created, err := ask(ctx, running, target.CreateBrowserContext, params)
	if err == nil {
		c.id = created.BrowserContextID
		err = c.denyDownloads(ctx)
	}
	if errors.Is(err, ErrClosed) {
		<-running.life.Done()
	}
	if err != nil {
		c.release()
		return nil, err
	}
	return c, nil
}

// Close closes the context's pages and forgets its cookies.
func (c *Context) Close() {
	c.mu.Lock()
	pages, downloads := slices.Clone(c.pages), c.downloads
	c.mu.Unlock()
	if c.id != "" {
		ctx, cancel := context.WithTimeout(c.process.life, closeTimeout)
		defer cancel()
		// This fails only when the browser is gone, and the context with it.
		_ = do(ctx, c.process, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.id})
	}
	for _, page := range pages {
		page.Close()
	}
	c.release()
	if downloads != "" {
		_ = os.RemoveAll(downloads)
	}
}

func (c *Context) noteOrigin(origin string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if strings.HasPrefix(origin, "http") && !slices.Contains(c.origins, origin) {
		c.origins = append(c.origins, origin)
	}
}
