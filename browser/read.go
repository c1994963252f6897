package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

// A Query reads one thing from each match of a selector.
type Query struct {
	Selector string
	XPath    bool
	Take     string // text (the default), html, json for the outer HTML, value, or attr:<name>
	First    bool
}

// Read gives a string for each match, or nil where it lacks what is taken. An XPath may also
// give a float64 or a bool. It does not wait.
func (p *Page) Read(ctx context.Context, query Query) (values []any, err error) {
	err = p.script(ctx, 0, "read", &values, query)
	return values, err
}

// An Element is a match as it was when it was listed.
type Element struct {
	Index      int
	Text, HTML string
	Value      *string
	Attributes [][2]string // name and value, in order
	Visible    bool
	Remembered bool // see [Page.Remember]
}

// Attribute gives the value of an attribute, or "".
func (e Element) Attribute(name string) string {
	for _, attribute := range e.Attributes {
		if attribute[0] == name {
			return attribute[1]
		}
	}
	return ""
}

// Elements lists the matches of a selector. It does not wait.
func (p *Page) Elements(ctx context.Context, selector string) (elements []Element, err error) {
	err = p.script(ctx, 0, "elements", &elements, selector)
	return elements, err
}

// Remember marks the matches that show now, so that they can be told from ones drawn later.
func (p *Page) Remember(ctx context.Context, selector string) error {
	return p.script(ctx, 0, "remember", nil, selector)
}

// HTML serialises the live document.
func (p *Page) HTML(ctx context.Context) (html string, err error) {
	err = p.script(ctx, 0, "html", &html)
	return html, err
}

// Form lists the names and values that a form would send, in order.
func (p *Page) Form(ctx context.Context, target Target) (fields [][2]string, err error) {
	err = p.act(ctx, "form", target, &fields)
	return fields, err
}

// Screenshot gives a PNG of the target, or with no selector of the whole page.
func (p *Page) Screenshot(ctx context.Context, target Target) ([]byte, error) {
	clip, err := p.area(ctx, target)
	if err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, p.context.options.Timeout, "the screenshot")
	defer cancel()
	shot, err := ask(ctx, p, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: clip, CaptureBeyondViewport: new(true)})
	return shot.Data, err
}

func (p *Page) area(ctx context.Context, target Target) (*page.Viewport, error) {
	clip := &page.Viewport{Scale: 1}
	if target.Selector != "" {
		return clip, p.act(ctx, "box", target, clip)
	}
	metrics, err := ask(ctx, p, page.GetLayoutMetrics, cdp.Empty{})
	if err == nil {
		clip.Width, clip.Height = metrics.CSSContentSize.Width, metrics.CSSContentSize.Height
	}
	return clip, err
}
