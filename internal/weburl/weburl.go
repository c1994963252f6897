// Package weburl parses and writes URLs as browsers do, by the WHATWG URL Standard.
//
// URLs are strings. A normal URL is one that [Normalize] or [Resolve] gave: two spellings of an
// address have the same normal form, so normal URLs can be compared as text.
package weburl

import (
	"fmt"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Normalize gives the normal form of an absolute URL of any scheme.
func Normalize(raw string) (string, error) {
	parsed, err := whatwg.Parse(raw)
	if err != nil {
		return "", fmt.Errorf("%q is not an absolute URL", raw)
	}
	return parsed.Href(false), nil
}

// Resolve gives the normal form of ref as read on a page at base. An absolute ref needs no base.
func Resolve(base, ref string) (string, error) {
	page, err := whatwg.Parse(base)
	if err != nil {
		return Normalize(ref)
	}
	parsed, err := page.Parse(ref)
	if err != nil {
		return "", fmt.Errorf("%q is not a URL", ref)
	}
	return parsed.Href(false), nil
}

// IsHTTP reports whether a normal URL has the scheme http or https.
func IsHTTP(normal string) bool {
	return strings.HasPrefix(normal, "https://") || strings.HasPrefix(normal, "http://")
}

// Link gives the page that an href leads to from the normal URL base: its normal form without
// the fragment. It reports false for a malformed href and for any scheme but http and https.
func Link(base, href string) (string, bool) {
	page, _, _ := strings.Cut(href, "#")
	if link, ok := plainLink(base, page); ok {
		return link, true
	}
	link, err := Resolve(base, href)
	link, _, _ = strings.Cut(link, "#")
	return link, err == nil && IsHTTP(link)
}

// plainLink joins the links that need no escaping and have no dot segments, which are nearly
// all. The parser is far slower, and a crawl meets millions of links.
func plainLink(base, href string) (string, bool) {
	if !IsHTTP(base) {
		return "", false
	}
	page, _, _ := strings.Cut(base, "#")
	if href == "" {
		return page, true
	}
	root := Root(base)
	switch path, own := strings.CutPrefix(href, root); {
	case own && strings.HasPrefix(path, "/"):
		return href, isPlain(path)
	case !isPlain(href) || strings.HasPrefix(href, "//"):
		return "", false
	case href[0] == '/':
		return root + href, true
	}
	page, _, _ = strings.Cut(page, "?")
	if href[0] == '?' {
		return page + href, true
	}
	return page[:strings.LastIndexByte(page, '/')+1] + href, true
}

func isPlain(path string) bool {
	for i := range len(path) {
		switch c := path[i]; {
		case 'a' <= c && c <= 'z', '/' <= c && c <= '9', 'A' <= c && c <= 'Z':
		case c == '.' && i > 0 && path[i-1] != '/':
		case strings.IndexByte("-_~?=&+,;", c) < 0:
			return false
		}
	}
	return true
}

// Root gives the part of a normal HTTP URL that comes before its path: "https://a.test:8443".
func Root(normal string) string {
	start := strings.Index(normal, "//") + len("//")
	if end := strings.IndexByte(normal[min(start, len(normal)):], '/'); end >= 0 {
		return normal[:start+end]
	}
	return normal
}

// Host gives the host of a normal HTTP URL, with its port if it names one.
func Host(normal string) string {
	root := Root(normal)
	return root[strings.LastIndexAny(root, "/@")+1:]
}

// Hostname gives the host of a normal HTTP URL without its port. An IPv6 address keeps its brackets.
func Hostname(normal string) string {
	host := Host(normal)
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		return host[:colon]
	}
	return host
}

// WithoutUser removes the name and password from a normal HTTP URL.
func WithoutUser(normal string) string {
	root := Root(normal)
	if at := strings.LastIndexByte(root, '@'); at >= 0 {
		return normal[:strings.Index(root, "//")+len("//")] + normal[at+1:]
	}
	return normal
}

// Within reports whether a host name is the domain or lies below it.
func Within(hostname, domain string) bool {
	below, ok := strings.CutSuffix(hostname, domain)
	return ok && (below == "" || strings.HasSuffix(below, "."))
}
