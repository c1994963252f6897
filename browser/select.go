package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/runtime"
)

// An Option names one option of a select.
type Option struct {
	By    string // "label", "index", or "" for a value or else a label
	Text  string
	Index int
}

// A Choice is what a select is set to. With no options it is emptied.
type Choice struct {
	Options    []Option
	Add        bool // to what is chosen already
	Force      bool // even if the control is hidden or disabled
	IgnoreCase bool
}

// listensScript reports whether anything from the window down to a control listens for its change.
const listensScript = `(way => {
  const nodes = [window, document];
  for (const index of way) nodes.push(nodes.at(-1)?.children[index]);
  return nodes.some(node => !node || getEventListeners(node).change || getEventListeners(node).input);
})(%s)`

// Select waits for the options, picks them and fires input and change. It reports whether
// the page listens for those; if it does not, no navigation can follow.
func (p *Page) Select(ctx context.Context, target Target, choice Choice) (heard bool, err error) {
	var way json.RawMessage
	mark := p.Mark()
	if err := p.act(ctx, "select", target, &way, choice); err != nil {
		return false, err
	}
	if string(way) == "null" || p.holds(func() bool { return p.nav.leftSince(mark) }) {
		return true, nil
	}
	ctx, cancel := within(ctx, p.context.options.Timeout, "the page to answer")
	defer cancel()
	answer, err := ask(ctx, p, runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf(listensScript, way), IncludeCommandLineAPI: new(true)})
	if err = scriptFailure(err, nil); err != nil && !errors.Is(err, errNewDocument) {
		return false, err
	}
	if err == nil && string(answer.Result.Value) == "false" {
		return false, nil
	}
	return true, p.afterInput(ctx, mark, "flush", nil)
}

// Offers reports whether a select has the option now.
func (p *Page) Offers(ctx context.Context, target Target, option Option, ignoreCase bool) (offered bool, err error) {
	err = p.act(ctx, "offers", target, &offered, option, ignoreCase)
	return offered, err
}
