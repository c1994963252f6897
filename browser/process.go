package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

const (
	startTimeout = 90 * time.Second
	closeTimeout = 10 * time.Second
	flushTimeout = time.Minute      // for a profile to be written
	pageTimeout  = 2 * startTimeout // to open one, so that a frozen browser is found out first
)

// unusedFeatures cost time for every window or page, or change what a navigation looks like.
var unusedFeatures = []string{
	"AutofillServerCommunication", "BackForwardCache", "DialMediaRouteProvider", "GlobalMediaControls", "HttpsUpgrades",
	"LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PasswordLeakDetection",
	"Prerender2", "RenderDocument", "SpareRendererForSitePerProcess", "Translate",
	"InitialWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup", "WebUIReloadButton",
}

// A process is one run of the browser program, or one connection to a remote browser.
type process struct {
	options Options
	life    context.Context // ends when the connection does
	conn    *chromedp.Browser
	end     context.CancelFunc
	scratch scratch
	release []func() // called last to first

	mu        sync.Mutex
	receivers map[*download]struct{}
}

func start(ctx context.Context, options Options) (*process, error) {
	p := &process{options: options, receivers: map[*download]struct{}{}}
	allocator, cancel, err := p.allocator(ctx)
	if err != nil {
		p.stop()
		return nil, err
	}
	life, cancelLife := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	p.life, p.end, p.release = life, cancel, append(p.release, cancel, cancelLife)

	abandon := context.AfterFunc(ctx, cancel)
	err = chromedp.ListenBrowser(life, p.onEvent)
	abandon()
	if p.conn = chromedp.FromContext(life).Browser; err == nil && options.Allow != nil {
		err = do(ctx, p, fetch.Enable, fetch.EnableParams{})
	}
	if err != nil {
		p.stop()
		return nil, startFailure(ctx, options, err)
	}
	return p, nil
}

func startFailure(ctx context.Context, options Options, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case options.Endpoint != "":
		return fault.New("", "check the CDP address", "cannot reach the browser: %w", gone{err})
	case errors.Is(err, chromedp.ErrNoDisplay):
		return fault.New("", "--headed and recording need a desktop", "cannot show the browser: there is no display")
	}
	return fault.New("", "name another with --browser-path", "the browser did not start: %w", gone{err})
}

// gone is a cause that also counts as ErrClosed, since the next start may work.
type gone struct{ error }

func (gone) Is(target error) bool { return target == ErrClosed }

func (p *process) allocator(ctx context.Context) (_ context.Context, _ context.CancelFunc, err error) {
	if p.scratch, err = newScratch(); err != nil {
		return nil, nil, err
	}
	p.release = append(p.release, p.scratch.remove)
	if p.options.Endpoint != "" {
		header := http.Header{}
		for name, text := range p.options.EndpointHeaders {
			header.Set(name, text)
		}
		allocator, cancel := remote.NewAllocator(context.WithoutCancel(ctx), p.options.Endpoint, remote.WithDialHTTPHeader(header))
		return allocator, cancel, nil
	}
	path, err := Find(p.options.Path)
	if err != nil {
		return nil, nil, err
	}
	if p.options.Profile != "" {
		unlock, err := lockProfile(p.options.Profile)
		if err != nil {
			return nil, nil, err
		}
		p.release = append(p.release, unlock)
	}
	data := cmp.Or(p.options.Profile, p.scratch.data())
	if p.options.NeverResend {
		if err := forbidPreconnect(data); err != nil {
			return nil, nil, err
		}
	}
	proxy, stopGuard, err := p.guardSockets(ctx, p.options.ProfileProxy)
	if err != nil {
		return nil, nil, err
	}
	p.release = append(p.release, stopGuard)
	flags := append(launchFlags(path, p.options), chromedp.UserDataDir(data))
	if proxy != nil {
		flags = append(flags, chromedp.ProxyServer(proxy.Server), chromedp.Flag("proxy-bypass-list", proxy.bypassList()))
	}
	allocator, cancel := chromedp.NewExecAllocator(context.WithoutCancel(ctx), flags...)
	return allocator, cancel, nil
}

// launchFlags leaves --no-sandbox to chromedp, which passes it for root alone. The browser is
// driven over a pipe, so it opens no port, and it exits when the pipe closes.
func launchFlags(path string, options Options) []chromedp.ExecAllocatorOption {
	flags := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.StartTimeout(startTimeout), chromedp.ModifyCmdFunc(tieToParent),
		chromedp.Flag("disable-features", strings.Join(unusedFeatures, ",")))
	for _, name := range []string{
		"allow-pre-commit-input", "disable-component-extensions-with-background-pages", "disable-component-update",
		"disable-field-trial-config", "disable-quic", "disable-search-engine-choice-screen",
	} {
		flags = append(flags, chromedp.Flag(name, true))
	}
	if options.Headed {
		flags = append(flags, chromedp.VisibleWindow)
	} else {
		flags = append(flags, chromedp.DisableGPU)
	}
	return append(flags,
		chromedp.Flag("disable-http2", options.NeverResend), // it has no way to ask for a connection of one's own
		// A profile needs that window: it drops its session cookies with its last one.
		chromedp.Flag("no-startup-window", options.Profile == ""))
}

func (p *process) stop() {
	if p.options.Profile != "" && p.conn != nil && p.life.Err() == nil {
		// Only a browser that is asked to close writes its cookies to disk.
		ctx, cancel := context.WithTimeout(p.life, flushTimeout)
		_ = chromedp.Cancel(ctx) // it is killed below if this failed
		cancel()
	}
	for _, release := range slices.Backward(p.release) {
		release()
	}
}

// onEvent runs in the loop that reads the connection, so it must not wait for an answer.
func (p *process) onEvent(event any) {
	if paused, ok := event.(*fetch.EventRequestPaused); ok {
		go p.vet(paused)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for receiver := range p.receivers {
		receiver.onEvent(event)
	}
}

// Call sends a command to the browser itself. A browser that has frozen is ended, so that another can start.
func (p *process) Call(ctx context.Context, method string, params, result any) error {
	defer time.AfterFunc(cmp.Or(p.options.patience, startTimeout), p.end).Stop()
	return callFailure(ctx, method, p.conn.Call(ctx, method, params, result))
}

// A caller is the browser or one of its tabs.
type caller interface {
	Call(ctx context.Context, method string, params, result any) error
}

func ask[P, R any](ctx context.Context, to caller, command cdp.Command[P, R], params P) (R, error) {
	var result R
	err := to.Call(ctx, command.Method, params, &result)
	return result, err
}

func do[P, R any](ctx context.Context, to caller, command cdp.Command[P, R], params P) error {
	return to.Call(ctx, command.Method, params, nil)
}

// callFailure tells a refused command from a lost browser, which chromedp reports as a cancellation.
func callFailure(ctx context.Context, method string, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, context.Canceled), errors.Is(err, chromedp.ErrTargetDetached), refusedWith(err, "Target crashed", "Session with given id not found"):
		return ErrClosed
	}
	return fmt.Errorf("%s: %w", method, err)
}

func refusedWith(err error, phrases ...string) bool {
	refusal, ok := errors.AsType[*cdproto.Error](err)
	for _, phrase := range phrases {
		if ok && strings.Contains(refusal.Message, phrase) {
			return true
		}
	}
	return false
}

// within bounds a wait. Its cause reads "timed out after 30000 ms waiting for <what>".
func within(ctx context.Context, limit time.Duration, what string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, timeout(limit, what))
}

func timeout(limit time.Duration, what string) error {
	return fmt.Errorf("%w after %d ms waiting for %s", ErrTimeout, limit.Milliseconds(), what)
}
