package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ocw-doc/ocw-doc/browser"
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/settings"
)

// The types of action.
const (
	ActionClick           = "click"
	ActionWait            = "wait"
	ActionWaitForSelector = "waitForSelector"
	ActionWaitForIdle     = "waitForNetworkIdle"
	ActionScrollToEnd     = "scrollToEnd"
	ActionScrollIntoView  = "scrollIntoView"
	ActionEvaluate        = "evaluate"
	ActionFill            = "fill"
	ActionPress           = "press"
	ActionSemantic        = "semantic"
)

// navigationGrace is how long a click or a key has to start a navigation.
const navigationGrace = 150 * time.Millisecond

// An Action is done on a page in the browser before the page is read.
type Action struct {
	Type      string `json:"type"`
	Selector  string `json:"selector,omitempty"`
	Value     string `json:"value,omitempty"`  // fill
	Key       string `json:"key,omitempty"`    // press
	Script    string `json:"script,omitempty"` // evaluate
	Intent    string `json:"intent,omitempty"` // semantic
	Ms        int    `json:"ms,omitempty"`     // wait
	TimeoutMs int    `json:"timeoutMs,omitempty"`

	Repeat  int  `json:"repeat,omitempty"`  // times after the first
	DelayMs int  `json:"delayMs,omitempty"` // a pause after each time
	Idle    bool `json:"idle,omitempty"`    // wait for the network after each time
}

// A Resolver carries out an intent in plain words, by calling [Tab.Do] with a concrete action.
type Resolver func(ctx context.Context, tab *Tab, intent string) error

type actionType struct {
	needs  string // the member that must be set
	effect bool
	do     func(ctx context.Context, t *Tab, a Action) error
}

func actionTypes() map[string]actionType {
	return map[string]actionType{
		ActionClick: {"selector", true, func(ctx context.Context, t *Tab, a Action) error { return t.tab.Click(ctx, a.target()) }},
		ActionPress: {"key", true, func(ctx context.Context, t *Tab, a Action) error { return t.tab.Press(ctx, a.target(), a.Key) }},
		ActionFill:  {"selector", false, fill},
		ActionWait:  {"ms", false, func(ctx context.Context, t *Tab, a Action) error { return t.tab.Pause(ctx, milliseconds(a.Ms)) }},

		ActionEvaluate: {"script", true, func(ctx context.Context, t *Tab, a Action) error { return t.tab.Run(ctx, a.Script, nil) }},
		ActionWaitForSelector: {"selector", false, func(ctx context.Context, t *Tab, a Action) error {
			return t.tab.WaitVisible(ctx, a.Selector, milliseconds(a.TimeoutMs))
		}},
		ActionWaitForIdle:    {"", false, func(ctx context.Context, t *Tab, a Action) error { return t.awaitIdle(ctx, a) }},
		ActionScrollToEnd:    {"", false, func(ctx context.Context, t *Tab, _ Action) error { return t.tab.Scroll(ctx, browser.Target{}) }},
		ActionScrollIntoView: {"selector", false, func(ctx context.Context, t *Tab, a Action) error { return t.tab.Scroll(ctx, a.target()) }},
		ActionSemantic: {"intent", true, func(ctx context.Context, t *Tab, a Action) error {
			if t.loader.options.Resolver == nil {
				return errors.New("it needs a model to resolve it")
			}
			return t.loader.options.Resolver(ctx, t, a.Intent)
		}},
	}
}

// ActionTypes lists the types of action.
func ActionTypes() []string { return slices.Sorted(maps.Keys(actionTypes())) }

// ReadActions reads a file that holds a JSON list of actions.
func ReadActions(path string) (actions []Action, err error) {
	if err := settings.ReadFile(path, &actions); err != nil {
		return nil, err
	}
	return actions, fault.InFile(path, Load{Browser: true, Actions: actions}.check())
}

// Check reports what is wrong with an action.
func (a Action) Check() error {
	kind, known := actionTypes()[a.Type]
	if !known {
		return fmt.Errorf("unknown type %q; the types are %s", a.Type, strings.Join(ActionTypes(), ", "))
	}
	given := map[string]bool{"": true, "selector": a.Selector != "", "key": a.Key != "", "script": a.Script != "", "intent": a.Intent != "", "ms": a.Ms > 0}
	switch {
	case !given[kind.needs]:
		return fmt.Errorf("%s needs %q", a.Type, kind.needs)
	case min(a.Ms, a.TimeoutMs, a.Repeat, a.DelayMs) < 0:
		return errors.New("a time or a count cannot be negative")
	}
	return nil
}

// Do does an action, and waits for any page that it leads to.
func (t *Tab) Do(ctx context.Context, a Action) error {
	if err := a.Check(); err != nil {
		return err
	}
	kind, grace := actionTypes()[a.Type], time.Duration(0)
	if kind.effect {
		t.acted, grace = true, navigationGrace
	}
	for range 1 + a.Repeat {
		err := t.follow(ctx, grace, func() error {
			if err := kind.do(ctx, t, a); err != nil || a.DelayMs == 0 {
				return err
			}
			return t.tab.Pause(ctx, milliseconds(a.DelayMs))
		})
		if err == nil && a.Idle {
			err = t.awaitIdle(ctx, a)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", strings.TrimSpace(a.Type+" "+cmp.Or(a.Intent, a.Key, a.Selector)), err)
		}
	}
	return nil
}

func fill(ctx context.Context, t *Tab, a Action) error {
	if err := t.tab.Fill(ctx, a.target(), a.Value); err != nil {
		return err
	}
	return t.tab.EndEdit(ctx)
}

// awaitIdle gives up without failing, since some pages never stop polling.
func (t *Tab) awaitIdle(ctx context.Context, a Action) error {
	if err := t.tab.WaitIdle(ctx, milliseconds(a.TimeoutMs)); !errors.Is(err, browser.ErrTimeout) {
		return err
	}
	return nil
}

func (a Action) target() browser.Target {
	return browser.Target{Selector: a.Selector, Timeout: milliseconds(a.TimeoutMs)}
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }
