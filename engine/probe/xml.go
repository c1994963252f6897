package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/ocw-doc/ocw-doc/internal/dom"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
	"github.com/ocw-doc/ocw-doc/markup"
)

// XML is what a probe finds in XML. Its paths work in an xpath extract that has NamespacesLine.
type XML struct {
	Root           string            `json:"root"`
	Namespaces     map[string]string `json:"namespaces"` // the default one under ""
	NamespacesLine string            `json:"namespacesLine,omitempty"`
	Lists          []Repeated        `json:"lists"` // longest first
	Tree           []string          `json:"tree"`
	Sitemap        *Sitemap          `json:"sitemap,omitempty"`
}

// Repeated is an element that occurs more than once in one parent.
type Repeated struct {
	Path     string   `json:"path"`
	Count    int      `json:"count"`
	Children []string `json:"children"`
}

// A Sitemap counts the addresses of a urlset or a sitemapindex.
type Sitemap struct {
	Kind      string `json:"kind"`
	Locations int    `json:"locations"`
}

// An elementPath sums up the elements at one path.
type elementPath struct {
	path, sample         string
	count                int
	repeats              bool
	parent               *html.Node // of the latest
	attributes, children []string
}

type xmlSurvey struct {
	*XML
	prefixes *value.Object     // to paste, with their namespaces
	prefixOf map[string]string // by namespace
	paths    []*elementPath
	byPath   map[string]*elementPath
}

func probeXML(doc *layout.Document) (*XML, error) {
	root, err := markup.DOM(doc)
	if err != nil {
		return nil, err
	}
	s := &xmlSurvey{XML: &XML{Namespaces: map[string]string{}, Lists: []Repeated{}}, prefixes: value.NewObject(), prefixOf: map[string]string{}, byPath: map[string]*elementPath{}}
	s.visit(root, &elementPath{})
	locations := 0
	for _, p := range s.paths {
		if p.repeats {
			s.Lists = append(s.Lists, Repeated{p.path, p.count, append([]string{}, p.children...)})
		}
		if len(s.Tree) < mostListed {
			s.Tree = append(s.Tree, strings.Join(slices.Concat([]string{p.path, fmt.Sprintf(" ×%d", p.count)}, p.attributes), " ")+p.sample)
		}
		if strings.Count(p.path, "/") == 3 && localName(p.path[strings.LastIndexByte(p.path, '/')+1:]) == "loc" {
			locations += p.count
		}
	}
	slices.SortStableFunc(s.Lists, func(a, b Repeated) int { return cmp.Compare(b.Count, a.Count) })
	if kind := localName(s.Root); kind == "urlset" || kind == "sitemapindex" {
		s.Sitemap = &Sitemap{kind, locations}
	}
	if s.Lists = s.Lists[:min(len(s.Lists), mostRows)]; s.prefixes.Len() > 0 {
		s.NamespacesLine = `"namespaces": ` + value.JSON(s.prefixes)
	}
	return s.XML, nil
}

func localName(name string) string { return name[strings.IndexByte(name, ':')+1:] }

func (s *xmlSurvey) visit(parent *html.Node, above *elementPath) {
	for element := range parent.ChildNodes() {
		if element.Type != html.ElementNode {
			continue
		}
		s.Root = cmp.Or(s.Root, element.Data)
		name := s.nameOf(element)
		p := s.byPath[above.path+"/"+name]
		if p == nil {
			if len(s.paths) == mostPaths {
				continue
			}
			p = &elementPath{path: above.path + "/" + name}
			s.paths, s.byPath[p.path], above.children = append(s.paths, p), p, append(above.children, name)
		}
		p.note(element)
		s.visit(element, p)
	}
}

func (p *elementPath) note(element *html.Node) {
	p.count, p.repeats, p.parent = p.count+1, p.repeats || p.parent == element.Parent, element.Parent
	for _, attribute := range element.Attr {
		if name := "@" + attribute.Key; !strings.HasPrefix(name, "@xmlns") && len(p.attributes) < mostSheetRows && !slices.Contains(p.attributes, name) {
			p.attributes = append(p.attributes, name)
		}
	}
	if only := element.FirstChild; p.sample == "" && only != nil && only == element.LastChild && only.Type == html.TextNode {
		p.sample = " " + value.JSON(fmt.Sprintf("%.60s", dom.Text(element)))
	}
}

// nameOf gives an element's name in a path. One in a default namespace needs a prefix, which is made up.
func (s *xmlSurvey) nameOf(element *html.Node) string {
	local, space := localName(element.Data), element.Namespace
	if space == "" {
		return element.Data
	}
	if s.prefixOf[space] == "" {
		written := strings.TrimSuffix(strings.TrimSuffix(element.Data, local), ":")
		s.Namespaces[written] = cmp.Or(s.Namespaces[written], space)
		prefix := cmp.Or(written, "d")
		for n := s.prefixes.Len() + 1; s.prefixes.Has(prefix); n++ {
			prefix = fmt.Sprint("d", n)
		}
		s.prefixOf[space] = prefix
		s.prefixes.Set(prefix, space)
	}
	return s.prefixOf[space] + ":" + local
}
