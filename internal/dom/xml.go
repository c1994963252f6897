package dom

import (
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/antchfx/xmlquery"
	"golang.org/x/net/html"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// ParseXML parses well-formed XML that is already decoded. An entity that a DOCTYPE declares
// stays as written, and nothing external is fetched.
func ParseXML(text string) (*Tree, error) {
	parsed, err := xmlquery.ParseWithOptions(strings.NewReader(text), xmlquery.ParserOptions{Decoder: &xmlquery.DecoderOptions{
		Strict:        true,
		Entity:        entitiesOf(text),
		CharsetReader: func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil },
	}})
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, fault.New("line "+strconv.Itoa(syntax.Line), "", "%w XML: %s", fault.ErrDamaged, syntax.Msg)
	} else if err != nil {
		return nil, fault.New("", "", "%w XML: %s", fault.ErrDamaged, strings.TrimPrefix(err.Error(), "xmlquery: "))
	}
	root := &html.Node{Type: html.DocumentNode}
	if err := adopt(root, parsed, 0); err != nil {
		return nil, err
	}
	return newTree(root, root, true), checkOneRoot(root)
}

// entitiesOf allows the declared entities, and HTML's, which feeds use without declaring them.
func entitiesOf(text string) map[string]string {
	declarations := strings.Split(text, "<!ENTITY")[1:]
	if len(declarations) == 0 {
		return xml.HTMLEntity
	}
	entities := maps.Clone(xml.HTMLEntity)
	for _, declaration := range declarations {
		for name := range strings.FieldsSeq(declaration) {
			entities[name] = "&" + name + ";"
			break
		}
	}
	return entities
}

func adopt(parent *html.Node, source *xmlquery.Node, depth int64) error {
	if err := limits.MarkupDepth.Check(depth); err != nil {
		return err
	}
	for child := source.FirstChild; child != nil; child = child.NextSibling {
		switch child.Type {
		case xmlquery.TextNode, xmlquery.CharDataNode:
			if last := parent.LastChild; last != nil && last.Type == html.TextNode && len(last.Data) < joinTextBelow {
				last.Data += child.Data
			} else if depth > 0 || strings.TrimSpace(child.Data) != "" {
				parent.AppendChild(&html.Node{Type: html.TextNode, Data: child.Data})
			}
		case xmlquery.CommentNode:
			parent.AppendChild(&html.Node{Type: html.CommentNode, Data: child.Data})
		case xmlquery.ElementNode:
			element := &html.Node{Type: html.ElementNode, Data: qualified(child.Prefix, child.Data), Namespace: child.NamespaceURI}
			for _, a := range child.Attr {
				element.Attr = append(element.Attr, xmlAttribute(a))
			}
			parent.AppendChild(element)
			if err := adopt(element, child, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// joinTextBelow keeps the joining of text and CDATA into one node from being quadratic.
const joinTextBelow = 16 << 10

func xmlAttribute(a xmlquery.Attr) html.Attribute {
	if a.Name.Space == "xmlns" {
		return html.Attribute{Key: "xmlns:" + a.Name.Local, Val: a.Value}
	}
	return html.Attribute{Key: qualified(a.Name.Space, a.Name.Local), Namespace: a.NamespaceURI, Val: a.Value}
}

func checkOneRoot(root *html.Node) error {
	tops := 0
	for top := range root.ChildNodes() {
		if top.Type != html.CommentNode {
			tops++
		}
	}
	if tops != 1 {
		return fault.New("", "", "%w XML: it must have one root element, with nothing around it", fault.ErrDamaged)
	}
	return nil
}

func qualified(prefix, local string) string {
	if prefix == "" {
		return local
	}
	return prefix + ":" + local
}

func splitName(name string) (prefix, local string) {
	colon := strings.IndexByte(name, ':')
	return name[:max(0, colon)], name[colon+1:]
}

func isDeclaration(a html.Attribute) bool {
	return a.Key == "xmlns" || strings.HasPrefix(a.Key, "xmlns:")
}

// Local gives a copy of an XML tree with local names only, and no comments.
func (t *Tree) Local() *Tree {
	if !t.XML {
		return t
	}
	return t.local()
}

func (t *Tree) stripNamespaces() *Tree {
	root := stripped(t.Root)
	return newTree(root, root, true)
}

func stripped(n *html.Node) *html.Node {
	copied := &html.Node{Type: n.Type, Data: n.Data}
	if n.Type == html.ElementNode {
		_, copied.Data = splitName(n.Data)
	}
	for _, a := range n.Attr {
		if !isDeclaration(a) {
			_, local := splitName(a.Key)
			copied.Attr = append(copied.Attr, html.Attribute{Key: local, Val: a.Val})
		}
	}
	for child := range n.ChildNodes() {
		if child.Type != html.CommentNode {
			copied.AppendChild(stripped(child))
		}
	}
	return copied
}

// rootElement is the outermost element.
func (t *Tree) rootElement() *html.Node {
	n := t.Root.FirstChild
	for n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n
}

// DefaultNamespace is the URI of an XML tree's root element, if its name has no prefix.
func (t *Tree) DefaultNamespace() string {
	if root := t.rootElement(); t.XML && !strings.Contains(root.Data, ":") {
		return root.Namespace
	}
	return ""
}
