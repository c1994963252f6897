package crawl

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/dom"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
)

// A Plan says which pages a crawl visits. It is plain data, which can be saved as JSON.
type Plan struct {
	Start []string `json:"start"` // one without a scheme gets https://
	Load           // for the start pages, and all the pages of a sweep

	// Hops lead from the start pages to those that are extracted. Pages on the way give no record.
	Hops []Hop `json:"hops,omitempty"`
	// Next selects the next-page link of the pages that are extracted.
	Next string `json:"next,omitempty"`
	// Sweep, in place of Hops and Next, extracts every page of the site.
	Sweep *Sweep `json:"sweep,omitempty"`

	Ignore []string `json:"ignore,omitempty"` // URLs that are never fetched
}

// A Hop is one step of a selector chain. Its selectors are CSS, and a match's href is the link.
type Hop struct {
	Follow string `json:"follow"`         // the links that lead one hop on
	Next   string `json:"next,omitempty"` // the next page of this same listing
	Load          // for the pages that Follow leads to
}

// Load says how a page is loaded.
type Load struct {
	Browser bool     `json:"browser,omitempty"`
	Actions []Action `json:"actions,omitempty"` // done before the page is read; they need the browser
}

// A Sweep follows a site's links, breadth first. The site is the start host, with or without www.
type Sweep struct {
	Links            string `json:"links,omitempty"` // a[href] by default
	Subdomains       bool   `json:"subdomains,omitempty"`
	OffsiteDocuments bool   `json:"offsiteDocuments,omitempty"` // also read the PDFs and Office files that it links to elsewhere
	MaxDepth         *int   `json:"maxDepth,omitempty"`         // a start page has depth 0
	NoSitemap        bool   `json:"noSitemap,omitempty"`
}

// A stage is what is done on the pages of one hop.
type stage struct {
	load         Load
	follow, next dom.Selector
	extracted    bool
}

// A route is a checked plan.
type route struct {
	starts  []string
	stages  []stage
	sweep   *Sweep
	ignored map[string]bool
}

// StartURL gives the normal form of an address as a person types it.
func StartURL(typed string) (string, error) {
	address := strings.TrimSpace(typed)
	if scheme, _, found := strings.Cut(address, "://"); !found || strings.ContainsAny(scheme, "/?") {
		address = "https://" + address
	}
	link, ok := weburl.Link("", address)
	if !ok || strings.HasPrefix(typed, "/") || strings.HasPrefix(typed, ".") || strings.HasPrefix(typed, "file:") {
		return "", fmt.Errorf("%q is not an http or https address", typed)
	}
	return link, nil
}

// Check reports what is wrong with a plan.
func (p Plan) Check() error {
	_, err := p.compile()
	return err
}

func (p Plan) compile() (*route, error) {
	r := &route{sweep: p.Sweep, ignored: map[string]bool{}}
	switch {
	case len(p.Start) == 0:
		return nil, errors.New("a crawl needs a start URL")
	case p.Sweep != nil && (len(p.Hops) > 0 || p.Next != ""):
		return nil, errors.New("a sweep follows every link, so it takes no hops and no next-page selector")
	}
	for i, typed := range slices.Concat(p.Start, p.Ignore) {
		url, err := StartURL(typed)
		if err != nil {
			return nil, err
		}
		if i < len(p.Start) {
			r.starts = append(r.starts, url)
		} else {
			r.ignored[url] = true
		}
	}
	last := Hop{Next: p.Next}
	if p.Sweep != nil && p.Sweep.Links != "a[href]" {
		last.Follow = p.Sweep.Links
	}
	load := p.Load
	for i, hop := range append(slices.Clone(p.Hops), last) {
		s := stage{load: load, extracted: i == len(p.Hops)}
		if !s.extracted && strings.TrimSpace(hop.Follow) == "" {
			return nil, errors.New("the selector of the links to follow is blank")
		}
		if err := cmp.Or(load.check(), compileCSS(hop.Follow, &s.follow), compileCSS(hop.Next, &s.next)); err != nil {
			return nil, err
		}
		r.stages, load = append(r.stages, s), hop.Load
	}
	return r, nil
}

func compileCSS(selector string, into *dom.Selector) (err error) {
	if selector != "" {
		*into, err = dom.CompileCSS(selector)
	}
	return err
}

func (l Load) check() error {
	if len(l.Actions) > 0 && !l.Browser {
		return errors.New("page actions need the browser")
	}
	for i, action := range l.Actions {
		if err := action.Check(); err != nil {
			return fmt.Errorf("action %d: %w", i+1, err)
		}
	}
	return nil
}

// digest names plain data.
func digest(parts ...any) string {
	text, _ := json.Marshal(parts) // plain data cannot fail
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}
