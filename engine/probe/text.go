package probe

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// A printout is a report as text: titled lists, of which the empty ones are left out.
type printout struct{ strings.Builder }

// line writes one line. A document's control characters must not reach a terminal.
func (p *printout) line(text string) {
	p.WriteString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text) + "\n")
}

func list[T any](p *printout, title string, items []T, show func(T) string) {
	if len(items) > 0 {
		p.line("")
		p.line(title + ":")
	}
	for _, item := range items {
		p.line("  " + show(item))
	}
}

func itself(text string) string { return text }

func (w Where) prefix() string {
	switch {
	case w.Page > 0:
		return fmt.Sprintf("page %d  ", w.Page)
	case w.Slide > 0:
		return fmt.Sprintf("slide %d  ", w.Slide)
	case w.Table > 0:
		return fmt.Sprintf("table %d  ", w.Table)
	case w.Cell != "":
		return w.Sheet + "!" + w.Cell + "  "
	case w.Row > 0:
		return fmt.Sprintf("%s row %d  ", w.Sheet, w.Row)
	}
	return ""
}

// when gives a text only if something holds.
func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func selector(text string) string { return `  →  "selector": ` + value.JSON(text) }

func (r Row) line() string { return r.prefix() + r.Text }

func (h Header) line() string {
	return h.Row.line() + selector(h.Selector) + when(h.Hint != "", "  ("+h.Hint+")")
}

func (l Label) line() string {
	return l.prefix() + l.Label + ": " + l.Value + when(l.Count > 1, fmt.Sprintf("  (first of %d)", l.Count)) + selector(l.Selector)
}

func (h Heading) line() string {
	return h.prefix() + strings.Repeat("  ", max(0, h.Level-1)) + h.Heading + selector(h.Selector)
}

func (l List) line() string {
	return fmt.Sprintf("%s  %d with %s", l.Path, l.Length, cmp.Or(strings.Join(l.Keys, ", "), "no key in common"))
}

func longest(lists []List) string {
	if len(lists) == 0 {
		return ""
	}
	return "; " + lists[0].line()
}

func (e Embedded) line() string {
	return fmt.Sprintf("%d bytes: %s%s%s", e.Bytes, cmp.Or(strings.Join(e.Types, ", "), strings.Join(e.Keys, ", "), "a list"), longest(e.Lists), selector(e.Selector))
}

const headersTitle = `Table headers, for "kind": "table"`

// WriteText writes the report for a person, without its warnings.
func (r *Report) WriteText(w io.Writer) error {
	var p printout
	p.line(r.URL + "  " + r.Format + when(r.Status != 200, fmt.Sprintf("  status %d", r.Status)))
	opening := p.Len()
	r.print(&p)
	list(&p, "JSON that the page fetched", r.Observed, func(o Observed) string {
		return fmt.Sprintf("%s %s  %d%s", o.Method, o.URL, o.Status, longest(o.Lists))
	})
	if p.Len() == opening {
		p.line("It has no labels, headings, tables or embedded data.")
	}
	if r.Rendered != nil {
		p.line("")
		p.line("Rendered in a browser" + when(r.Rendered.Status != 200, fmt.Sprintf(", with status %d", r.Rendered.Status)))
		r.Rendered.print(&p)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (r *Report) print(p *printout) {
	var rows []Row
	switch {
	case r.PDF != nil:
		p.line(fmt.Sprintf("Pages: %d", r.PDF.Pages))
		list(p, headersTitle, r.PDF.Headers, Header.line)
		rows = r.PDF.Rows
	case r.Workbook != nil:
		r.Workbook.print(p)
		rows = r.Workbook.Rows
	case r.Deck != nil:
		r.Deck.print(p)
	case r.JSON != nil:
		p.line("Type: " + r.JSON.Type)
		list(p, `Lists of records, for "kind": "jsonpath"`, r.JSON.Lists, List.line)
		list(p, "Tree", r.JSON.Tree, itself)
	case r.XML != nil:
		r.XML.print(p)
	case r.HTML != nil:
		list(p, headersTitle, r.HTML.Tables, Header.line)
		list(p, "Metadata", r.HTML.FrontMatter, itself)
	}
	list(p, `Labels, for "kind": "label"`, r.Labels, Label.line)
	list(p, `Form fields, for "kind": "jsonpath"`, r.Fields, Label.line)
	list(p, `Outline, for "kind": "section"`, r.Outline, Heading.line)
	if r.HTML != nil {
		list(p, `Sections, for "kind": "css"`, r.HTML.Outline, Heading.line)
	}
	list(p, "First rows", rows, Row.line)
	list(p, `JSON-LD, for "kind": "css" and then "jsonpath"`, r.Findings.JSONLD, Embedded.line)
	list(p, `JSON in scripts, for "kind": "css" and then "jsonpath"`, r.Findings.InlineJSON, Embedded.line)
	list(p, "Addresses of JSON", r.Findings.JSONURLs, itself)
	list(p, "Addresses that look like an API", r.Findings.APILinks, itself)
	list(p, "Hosts of scripts", r.Findings.ScriptHosts, itself)
}

func (w *Workbook) print(p *printout) {
	if w.CSV != nil {
		p.line(fmt.Sprintf("Encoding: %s, delimiter: %q", w.CSV.Encoding, w.CSV.Delimiter))
	}
	list(p, "Sheets", w.Sheets, func(s Sheet) string {
		return fmt.Sprintf("%s  %d rows, %d columns%s", s.Name, s.Rows, s.Columns, when(s.Hidden, ", hidden"))
	})
	list(p, headersTitle, w.Headers, Header.line)
}

func (d *Deck) print(p *printout) {
	p.line(fmt.Sprintf("Size: %g by %g points", d.Width, d.Height))
	list(p, "Slides", d.Slides, func(s Slide) string {
		return fmt.Sprintf("%d  %s  (shapes %d, tables %d, charts %d%s)", s.Number, cmp.Or(s.Title, "no title"), s.Shapes, s.Tables, s.Charts, when(s.Hidden, ", hidden"))
	})
	list(p, headersTitle, d.Headers, Header.line)
	list(p, `Charts, for "kind": "jsonpath"`, d.Charts, func(c Chart) string {
		var series []string
		for _, s := range c.Series {
			series = append(series, fmt.Sprintf("%s (%d points)", s.Name, s.Points))
		}
		return fmt.Sprintf("slide %d  %s: %s%s", c.Slide, strings.TrimSpace(c.Type+" "+c.Title), strings.Join(series, ", "), selector(fmt.Sprintf("$.slides[%d].charts[*].series", c.Slide-1)))
	})
	list(p, `Text boxes that may be a table, for "shapes": true`, d.Grids, func(g Grid) string { return fmt.Sprintf("slide %d  %s  (%d boxes)", g.Slide, g.Title, g.Boxes) })
}

func (x *XML) print(p *printout) {
	if p.line("Root: " + x.Root); x.NamespacesLine != "" {
		p.line("The paths below need " + x.NamespacesLine)
	}
	if x.Sitemap != nil {
		p.line(fmt.Sprintf("Sitemap: a %s of %d locations", x.Sitemap.Kind, x.Sitemap.Locations))
	}
	list(p, `Repeated elements, for "kind": "xpath"`, x.Lists, func(r Repeated) string {
		return fmt.Sprintf("%s  %d%s", r.Path, r.Count, when(len(r.Children) > 0, " with "+strings.Join(r.Children, ", ")))
	})
	list(p, "Tree", x.Tree, itself)
}
