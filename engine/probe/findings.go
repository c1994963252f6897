package probe

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/ocw-doc/ocw-doc/internal/dom"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
	"github.com/ocw-doc/ocw-doc/layout"
	"github.com/ocw-doc/ocw-doc/markup"
)

// Findings are the signs, in a page's markup, of data that needs no scraping.
type Findings struct {
	JSONLD      []Embedded `json:"jsonLd"`
	InlineJSON  []Embedded `json:"inlineJson"`
	JSONURLs    []string   `json:"jsonUrls"`
	ScriptHosts []string   `json:"scriptHosts"`
	APILinks    []string   `json:"apiLinks"`
}

// Embedded is JSON in a script element.
type Embedded struct {
	Selector string   `json:"selector"` // CSS; a jsonpath extract reads its text
	Bytes    int      `json:"bytes"`
	Types    []string `json:"types,omitempty"` // the @type values of JSON-LD
	Keys     []string `json:"keys,omitempty"`
	Lists    []List   `json:"lists,omitempty"`
}

var (
	quotedAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("[\"'`]((?:https?:)?/[^\\s\"'`<>]{2,500}|[\\w./-]{1,200}\\.json)[\"'`]")
	})
	jsonAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\.json(?:$|[?#])|[?&](?:format|output)=json`) })
	apiAddress  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)//api[.-]|/(?:api|graphql|rest|wp-json|odata)(?:$|[/?])`)
	})
)

func (f *Findings) collect(doc *layout.Document) error {
	root, err := markup.DOM(doc)
	if err != nil {
		return err
	}
	for node := range root.Descendants() {
		for _, attribute := range node.Attr {
			if key := attribute.Key; key == "href" || key == "src" || key == "action" || strings.HasPrefix(key, "data-") && strings.Contains(attribute.Val, "/") {
				f.addAddress(doc.Name, attribute.Val)
			}
		}
		if node.Type == html.ElementNode && node.Data == "script" {
			f.addScript(doc.Name, node)
		}
	}
	return nil
}

func addNew(list *[]string, text string) {
	if text != "" && len(*list) < mostRows && !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// absolute leaves an address as it is written when the page is a file.
func absolute(base, address string) string {
	if resolved, err := weburl.Resolve(base, address); err == nil {
		return resolved
	}
	return address
}

func (f *Findings) addAddress(base, address string) {
	switch {
	case len(address) > 2000 || strings.ContainsAny(address, " \"\n"):
	case jsonAddress().MatchString(address):
		addNew(&f.JSONURLs, absolute(base, address))
	case apiAddress().MatchString(address):
		addNew(&f.APILinks, absolute(base, address))
	}
}

func (f *Findings) addScript(base string, script *html.Node) {
	if source, ok := dom.Attribute(script, "src"); ok && weburl.IsHTTP(absolute(base, source)) {
		addNew(&f.ScriptHosts, weburl.Host(absolute(base, source)))
	}
	if script.FirstChild == nil {
		return
	}
	text := script.FirstChild.Data
	for _, match := range quotedAddress().FindAllStringSubmatch(strings.ReplaceAll(text, `\/`, "/"), -1) {
		f.addAddress(base, match[1])
	}
	data, err := value.ParseWrappedJSON(text)
	if err != nil || value.IsScalar(data) || len(f.JSONLD)+len(f.InlineJSON) >= mostRows {
		return
	}
	found := Embedded{Selector: selectorOf(script), Bytes: len(text)}
	if object, ok := data.(*value.Object); ok {
		found.Keys = object.Keys()[:min(object.Len(), mostSheetRows)]
	}
	found.Lists = longestLists(data)
	if kind, _ := dom.Attribute(script, "type"); strings.EqualFold(kind, "application/ld+json") {
		addTypes(&found.Types, data)
		f.JSONLD = append(f.JSONLD, found)
	} else {
		f.InlineJSON = append(f.InlineJSON, found)
	}
}

func longestLists(data any) []List {
	surveyed, err := probeJSON("", data)
	if err != nil {
		return nil
	}
	return surveyed.Lists[:min(len(surveyed.Lists), 3)]
}

func addTypes(types *[]string, data any) {
	object, _ := data.(*value.Object)
	for _, name := range append(object.Texts("@type"), object.Text("@type")) {
		addNew(types, name)
	}
	items, _ := data.([]any)
	for _, item := range slices.Concat(items, object.List("@graph")) {
		addTypes(types, item)
	}
}

// selectorOf knows a script by its id or its type, or else by how it opens.
func selectorOf(script *html.Node) string {
	for _, name := range []string{"id", "type"} {
		if text, _ := dom.Attribute(script, name); text != "" && (name == "id" || strings.Contains(text, "json")) {
			return "script[" + name + "=" + cssText(text) + "]"
		}
	}
	text := value.Trim(script.FirstChild.Data)
	opening := value.Trim(text[:max(0, strings.IndexAny(text, "=({[\n"))])
	if opening == "" {
		return "script:not([src])"
	}
	return "script:contains(" + cssText(opening) + ")"
}

func cssText(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}
