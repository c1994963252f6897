package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
)

// A Target names an element.
type Target struct {
	Selector string
	Index    int           // among the matches
	Timeout  time.Duration `json:"-"` // to wait for it; the context's by default

	// MustSubmit makes it an error to click the button of a form that the browser would refuse to send.
	MustSubmit bool
	// Before is called when the element is ready, just before it is clicked or gets a key.
	// An error from it ends the action with nothing done.
	Before func() error `json:"-"`
}

func (t Target) ready() error {
	if t.Before == nil {
		return nil
	}
	return t.Before()
}

// act calls a function of our script that waits for its target.
func (p *Page) act(ctx context.Context, name string, target Target, result any, args ...any) error {
	limit := cmp.Or(target.Timeout, p.context.options.Timeout)
	return explain(p.script(ctx, limit, name, result, append([]any{target}, args...)...), limit, target.Selector)
}

// explain turns the last reason of a wait that ran out into a timeout.
func explain(err error, limit time.Duration, selector string) error {
	if thrown, ok := errors.AsType[*ScriptError](err); ok && thrown.Name == "NotYet" {
		return fmt.Errorf("%w: %s", timeout(limit, selector), thrown.Message)
	}
	return err
}

// WaitVisible waits until some match of the selector shows. A limit of 0 is the context's.
func (p *Page) WaitVisible(ctx context.Context, selector string, limit time.Duration) error {
	limit = cmp.Or(limit, p.context.options.Timeout)
	return explain(p.script(ctx, limit, "waitVisible", nil, selector), limit, selector)
}

// Enabled reports whether the target is enabled, or becomes so within a time.
func (p *Page) Enabled(ctx context.Context, target Target, limit time.Duration) (bool, error) {
	target.Timeout = limit
	err := p.act(ctx, "waitEnabled", target, nil)
	return err == nil, unlessTimeout(err)
}

// Click waits until the target is shown, enabled, still and uncovered, and clicks its middle.
// Use [Page.Settle] to wait for a navigation that it starts.
func (p *Page) Click(ctx context.Context, target Target) error {
	limit := cmp.Or(target.Timeout, p.context.options.Timeout)
	for began := time.Now(); time.Since(began) < limit; {
		var point struct{ X, Y float64 }
		if err := p.act(ctx, "aim", target, &point); err != nil {
			return err
		}
		mark := p.Mark()
		if err := target.ready(); err != nil {
			_ = p.afterInput(ctx, mark, "missed", nil) // it only lowers the guard
			return err
		}
		for _, kind := range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
			event := input.DispatchMouseEventParams{Type: kind, X: point.X, Y: point.Y, Button: input.MouseButtonLeft, ClickCount: 1}
			if err := p.send(ctx, input.DispatchMouseEvent.Method, event); err != nil {
				return err
			}
		}
		var missed bool
		if err := p.afterInput(ctx, mark, "missed", &missed); err != nil || !missed {
			return err
		}
	}
	return fmt.Errorf("%w: it moves away each time", timeout(limit, target.Selector))
}

// send gives the page an input event, which a page that hangs would never acknowledge.
func (p *Page) send(ctx context.Context, method string, event any) error {
	ctx, cancel := within(ctx, p.context.options.Timeout+answerGrace, "the page to take the input")
	defer cancel()
	return p.Call(ctx, method, event, nil)
}

// afterInput makes a round trip through the page, after which any navigation that the input
// started has been reported. A document that is already leaving is not asked.
func (p *Page) afterInput(ctx context.Context, mark Mark, name string, result any) error {
	if p.holds(func() bool { return p.nav.underway || p.nav.commits > mark.commits }) {
		return nil
	}
	ctx, cancel := within(ctx, p.context.options.Timeout+answerGrace, "the page to answer")
	defer cancel()
	if err := p.scriptOnce(ctx, name, result, nil); !errors.Is(err, errNewDocument) {
		return err
	}
	return nil
}

// Fill replaces the content of a field. Text that the field would cut or drop is an error.
func (p *Page) Fill(ctx context.Context, target Target, text string) error {
	var rich bool
	switch err := p.act(ctx, "fill", target, &rich, text); {
	case err != nil || !rich:
		return err
	case text == "":
		return p.Press(ctx, Target{}, "Delete")
	}
	return p.send(ctx, input.InsertText.Method, input.InsertTextParams{Text: text})
}

// EndEdit leaves the field that has the focus and comes back to it, which fires its change event.
func (p *Page) EndEdit(ctx context.Context) error { return p.script(ctx, 0, "leave", nil) }

// Upload gives local files to a file input, which may be hidden.
func (p *Page) Upload(ctx context.Context, target Target, paths ...string) error {
	files := make([]string, len(paths))
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if info.IsDir() {
			return fmt.Errorf("%s is a folder, not a file", path)
		}
		if files[i], err = filepath.Abs(path); err != nil {
			return err
		}
	}
	var element runtime.RemoteObjectID
	if err := p.act(ctx, "fileInput", target, &element, len(files)); err != nil {
		return err
	}
	if err := target.ready(); err != nil {
		return err
	}
	return p.send(ctx, dom.SetFileInputFiles.Method, dom.SetFileInputFilesParams{Files: files, ObjectID: element})
}

// Scroll brings the target into view, or with no selector goes to the end of the page.
func (p *Page) Scroll(ctx context.Context, target Target) error {
	if target.Selector == "" {
		return p.script(ctx, 0, "scrollToBottom", nil)
	}
	return p.act(ctx, "scrollTo", target, nil)
}

// Height is that of the whole document, in pixels.
func (p *Page) Height(ctx context.Context) (height int, err error) {
	err = p.script(ctx, 0, "height", &height)
	return height, err
}
