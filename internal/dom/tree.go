// Package dom holds HTML and XML as one kind of tree, and queries it by CSS and XPath.
//
// In a tree of XML, an element's Data and an attribute's Key are the name as written, prefix
// included, and Namespace is the URI. A tree is never changed, so queries may run at once.
package dom

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// A Tree is parsed markup.
type Tree struct {
	Root *html.Node // the document node
	Top  *html.Node // what holds the content: Root, or the <fragment> element around a fragment
	XML  bool

	context *html.Node                  // where a relative XPath starts
	order   func() map[*html.Node]int32 // in the document, from 1
	ranks   func() map[*html.Node]int32 // among siblings of the same name, of the nodes that have any
	local   func() *Tree
}

func newTree(root, top *html.Node, xml bool) *Tree {
	t := &Tree{Root: root, Top: top, XML: xml, context: root}
	t.order, t.ranks = sync.OnceValue(t.findOrder), sync.OnceValue(t.findRanks)
	t.local = sync.OnceValue(t.stripNamespaces)
	return t
}

// Within gives the same tree for queries that start at one of its elements.
func (t *Tree) Within(element *html.Node) *Tree {
	scoped := *t
	scoped.Top, scoped.context = element, element
	return &scoped
}

// ParseHTML parses a whole page as a browser does. Anything else is a fragment, in which
// a bare <tr>, <td> or <option> survives.
func ParseHTML(text string) (*Tree, error) {
	if isPage(text) {
		root, err := html.Parse(strings.NewReader(text))
		if err != nil {
			return nil, limits.MarkupDepth.Exceeded() // all else is repaired
		}
		return newTree(root, root, false), nil
	}
	nodes, err := html.ParseFragment(strings.NewReader(text), &html.Node{Type: html.ElementNode, Data: "template", DataAtom: atom.Template})
	if err != nil {
		return nil, limits.MarkupDepth.Exceeded()
	}
	root, top := &html.Node{Type: html.DocumentNode}, &html.Node{Type: html.ElementNode, Data: "fragment"}
	root.AppendChild(top)
	for _, node := range nodes {
		top.AppendChild(node)
	}
	return newTree(root, top, false), nil
}

func isPage(text string) bool {
	for {
		text = strings.TrimLeft(text, " \t\r\n\f\ufeff")
		switch {
		case strings.HasPrefix(text, "<!--"):
			_, text, _ = strings.Cut(text, "-->")
		case strings.HasPrefix(text, "<?"):
			_, text, _ = strings.Cut(text, ">")
		default:
			name := strings.ToLower(text[:max(0, strings.IndexAny(text, " \t\r\n>"))])
			return name == "<!doctype" || name == "<html" || name == "<head" || name == "<body"
		}
	}
}

// following is the node after n in document order, within scope.
func following(n, scope *html.Node) *html.Node {
	if n.FirstChild != nil {
		return n.FirstChild
	}
	for ; n != scope; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

func (t *Tree) findOrder() map[*html.Node]int32 {
	count := 0
	for range t.Root.Descendants() {
		count++
	}
	order := make(map[*html.Node]int32, count)
	for n := range t.Root.Descendants() {
		order[n] = int32(len(order) + 1)
	}
	return order
}

func (t *Tree) findRanks() map[*html.Node]int32 {
	ranks, counts, numbered := map[*html.Node]int32{}, map[string]int32{}, map[string]bool{}
	for n := t.Root; n != nil; n = following(n, t.Root) {
		for child := range n.ChildNodes() {
			counts[stepName(child)]++
		}
		for child := n.LastChild; child != nil; child = child.PrevSibling { // which brings each count back to 0
			name := stepName(child)
			if counts[name] > 1 || numbered[name] {
				ranks[child] = counts[name]
			}
			counts[name]--
			numbered[name] = counts[name] > 0
		}
	}
	return ranks
}

func stepName(n *html.Node) string {
	switch n.Type {
	case html.ElementNode:
		return n.Data
	case html.TextNode:
		return "text()"
	}
	return "comment()"
}

// Path gives an XPath that leads to a node, such as /html/body/ul/li[2].
func (t *Tree) Path(n *html.Node) string {
	var steps []string
	for ; n.Parent != nil; n = n.Parent {
		step := stepName(n)
		if rank := t.ranks()[n]; rank > 0 {
			step += "[" + strconv.Itoa(int(rank)) + "]"
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return "/" + strings.Join(steps, "/")
}

// Text joins all the text in a node, with nothing added or removed.
func Text(n *html.Node) string {
	switch {
	case n.Type == html.TextNode, n.Type == html.CommentNode:
		return n.Data
	case n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode:
		return n.FirstChild.Data
	}
	var text strings.Builder
	for d := n.FirstChild; d != nil; d = following(d, n) {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}

// Attribute gives an element's attribute by its name as written.
func Attribute(n *html.Node, name string) (value string, found bool) {
	for _, a := range n.Attr {
		if attributeName(a) == name {
			return a.Val, true
		}
	}
	return "", false
}

// attributeName puts back the prefix that the HTML parser splits off inside SVG.
func attributeName(a html.Attribute) string {
	if a.Namespace == "xlink" || a.Namespace == "xml" || a.Namespace == "xmlns" {
		return a.Namespace + ":" + a.Key
	}
	return a.Key
}

// ControlValue is what a form control would submit; for other elements, the value attribute.
func ControlValue(n *html.Node) (value string, found bool) {
	if n.DataAtom == atom.Textarea {
		return Text(n), true
	}
	if n.DataAtom == atom.Select {
		if n = chosenOption(n); n == nil {
			return "", false
		}
	}
	if value, found = Attribute(n, "value"); found {
		return value, true
	}
	switch kind, _ := Attribute(n, "type"); {
	case n.DataAtom == atom.Option:
		return strings.Join(strings.Fields(Text(n)), " "), true
	case n.DataAtom == atom.Input && (kind == "checkbox" || kind == "radio"):
		return "on", true
	}
	return "", false
}

func chosenOption(list *html.Node) (first *html.Node) {
	for option := range list.Descendants() {
		if option.DataAtom != atom.Option {
			continue
		}
		if _, selected := Attribute(option, "selected"); selected {
			return option
		}
		if first == nil {
			first = option
		}
	}
	return first
}
