// Package browser drives Chromium, Chrome or Edge. It knows nothing of recipes.
//
// [New] gives a [Browser], which starts its process on first use and again if it died. A [Context]
// is a set of tabs that share cookies, a proxy and a user agent, and a [Page] is one tab. An action
// names its element with a [Target], and waits inside the page until that element can be used.
//
// Selectors are CSS that also looks into open shadow roots, with Playwright's :has-text(), :text(),
// :text-is(), :text-matches(), :nth-match(), :visible, text=, role=, xpath=, id=, nth= and >>.
// They do not enter frames.
//
// A Browser and a Context are safe for concurrent use. A Page does one thing at a time.
// Nothing is downloaded: the browser is one that is installed, or one that is already running.
package browser

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Causes that a caller can test for with errors.Is.
var (
	ErrClosed   = errors.New("the browser or its page was closed")
	ErrNotFound = errors.New("no Chromium, Chrome or Edge was found")
	ErrTimeout  = errors.New("timed out")
	ErrDownload = errors.New("a download, not a page")
)

// Options say which browser to use. The zero value starts an installed one without a window.
type Options struct {
	Path   string // the program; by default it is looked for, see [Find]
	Headed bool

	// Profile is a data folder that lasts between runs. All contexts then share its cookies and
	// go through ProfileProxy; of a context's own Proxy only the credentials count.
	Profile      string
	ProfileProxy *Proxy

	// Endpoint is the CDP address of a running browser, which is used and left running.
	Endpoint        string
	EndpointHeaders map[string]string

	// Allow vets the URL of every request that any page, frame or worker makes.
	Allow func(url string) error

	// NeverResend gives each request a connection of its own. Chromium sends a request again,
	// even a form, when a connection that it has used before breaks without an answer.
	NeverResend bool

	patience time.Duration // with a browser that does not answer; startTimeout by default
}

// A Browser is a process, or a connection to one, that is made when it is first needed.
type Browser struct {
	options Options

	mu      sync.Mutex
	current *process
	closed  bool
}

// New prepares a browser without starting it.
func New(options Options) *Browser { return &Browser{options: options} }

// running gives the live process, and starts one if there is none.
func (b *Browser) running(ctx context.Context) (*process, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, ErrClosed
	}
	if b.current != nil && b.current.life.Err() == nil {
		return b.current, nil
	}
	b.stop()
	started, err := start(ctx, b.options)
	b.current = started
	return started, err
}

// Restart ends the process, and with it every context. The next context starts a new one.
func (b *Browser) Restart() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stop()
}

// Close ends the process for good. A browser reached by its Endpoint is left running.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.stop()
}

func (b *Browser) stop() {
	if b.current != nil {
		b.current.stop()
		b.current = nil
	}
}

// PID is the id of the process that was started, or 0 when there is none.
func (b *Browser) PID() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil || b.current.conn.Process() == nil {
		return 0
	}
	return b.current.conn.Process().Pid
}
