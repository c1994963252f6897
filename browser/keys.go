package browser

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// namedKeys finds a key by its name (Enter, ArrowDown) or its place on the keyboard (KeyA, Space).
var namedKeys = sync.OnceValue(func() map[string]*kb.Key {
	keys := map[string]*kb.Key{}
	for _, key := range kb.Keys {
		if !key.Shift && key.Code != "" {
			keys[key.Code] = key
		}
	}
	for _, key := range kb.Keys {
		if keys[key.Key] == nil {
			keys[key.Key] = key
		}
	}
	return keys
})

func modifierBit(name string) kb.Modifier {
	return map[string]kb.Modifier{"Alt": kb.ModifierAlt, "Control": kb.ModifierCtrl, "Meta": kb.ModifierMeta, "Shift": kb.ModifierShift}[name]
}

func findKey(name string) (*kb.Key, error) {
	if name == "ControlOrMeta" {
		if name = "Control"; runtime.GOOS == "darwin" {
			name = "Meta"
		}
	}
	if key := namedKeys()[name]; key != nil {
		return key, nil
	}
	if utf8.RuneCountInString(name) == 1 {
		return &kb.Key{Key: name, Text: name, Print: true}, nil
	}
	return nil, fmt.Errorf("unknown key %q; keys are written like Enter, ArrowDown, a or Control+A", name)
}

// keyEvents presses the keys of a chord in order, and lets them go in reverse.
func keyEvents(chord string) ([]input.DispatchKeyEventParams, error) {
	names := strings.Split(chord, "+")
	if strings.HasSuffix(chord, "+") { // the plus key itself
		names = append(names[:len(names)-2], "+")
	}
	var downs, ups []input.DispatchKeyEventParams
	var held kb.Modifier
	for _, name := range names {
		key, err := findKey(name)
		if err != nil {
			return nil, err
		}
		up := input.DispatchKeyEventParams{Type: kb.KeyUp, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: int64(held)}
		held |= modifierBit(key.Key)
		down := up
		down.Type, down.Modifiers = kb.KeyRawDown, int64(held)
		switch {
		case key.Print && held&^kb.ModifierShift == 0:
			down.Type, down.Text = kb.KeyDown, key.Text
		case key.Code == "KeyA" && (held == kb.ModifierCtrl || held == kb.ModifierMeta):
			down.Commands = []string{"selectAll"} // macOS leaves this to its menus
		}
		downs, ups = append(downs, down), append([]input.DispatchKeyEventParams{up}, ups...)
	}
	return append(downs, ups...), nil
}

// Press sends a key or a chord, such as Enter or Control+A, to the target, or with no selector
// to whatever has the focus. Use [Page.Settle] to wait for a navigation that it starts.
func (p *Page) Press(ctx context.Context, target Target, chord string) error {
	events, err := keyEvents(chord)
	if err == nil && target.Selector != "" {
		err = p.act(ctx, "focus", target, nil)
	}
	if err != nil {
		return err
	}
	if err := target.ready(); err != nil {
		return err
	}
	mark := p.Mark()
	for _, event := range events {
		if err := p.send(ctx, input.DispatchKeyEvent.Method, event); err != nil {
			return err
		}
	}
	return p.afterInput(ctx, mark, "flush", nil)
}

// Type replaces the content of a field key by key, for a widget that searches as one types.
func (p *Page) Type(ctx context.Context, target Target, text string) error {
	err := p.Fill(ctx, target, "")
	for _, letter := range strings.Join(strings.Fields(text), " ") { // a line break would press Enter
		if err != nil {
			break
		}
		err = p.Press(ctx, Target{}, string(letter))
	}
	return err
}
