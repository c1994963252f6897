package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// These escape what a browser's innerHTML does and no more, since recipes run patterns on the result.
var (
	htmlText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;")
	htmlAttribute = strings.NewReplacer("&", "&amp;", `"`, "&quot;", "\u00a0", "&nbsp;")
	xmlText       = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	xmlValue      = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;")
)

// Inner gives the markup inside a node.
func (t *Tree) Inner(n *html.Node) string {
	var out strings.Builder
	for child := range n.ChildNodes() {
		t.write(&out, child, child.Attr)
	}
	return out.String()
}

// Outer gives a node's markup. In XML it declares the namespaces that it inherits and uses.
func (t *Tree) Outer(n *html.Node) string {
	var out strings.Builder
	attributes := n.Attr
	if t.XML {
		attributes = withInheritedNamespaces(n)
	}
	t.write(&out, n, attributes)
	return out.String()
}

func withInheritedNamespaces(n *html.Node) []html.Attribute {
	used := map[string]bool{}
	for d := n; d != nil; d = following(d, n) {
		if d.Type == html.ElementNode {
			prefix, _ := splitName(d.Data)
			used[prefix] = true
		}
		for _, a := range d.Attr {
			if prefix, _ := splitName(a.Key); prefix != "" {
				used[prefix] = true
			}
		}
	}
	attributes := slices.Clip(n.Attr)
	for holder := n; holder != nil; holder = holder.Parent {
		for _, a := range holder.Attr {
			if prefix := strings.TrimPrefix(strings.TrimPrefix(a.Key, "xmlns"), ":"); isDeclaration(a) && used[prefix] {
				used[prefix] = false
				if holder != n {
					attributes = append(attributes, a)
				}
			}
		}
	}
	return attributes
}

func (t *Tree) write(out *strings.Builder, n *html.Node, attributes []html.Attribute) {
	switch n.Type {
	case html.TextNode:
		t.writeText(out, n)
	case html.CommentNode:
		out.WriteString("<!--" + n.Data + "-->")
	case html.DoctypeNode:
		out.WriteString("<!DOCTYPE " + n.Data + ">")
	case html.ElementNode:
		t.writeElement(out, n, attributes)
	default:
		out.WriteString(t.Inner(n))
	}
}

func (t *Tree) writeText(out *strings.Builder, n *html.Node) {
	switch {
	case t.XML:
		out.WriteString(xmlText.Replace(n.Data))
	case isRaw(n.Parent):
		out.WriteString(n.Data)
	default:
		out.WriteString(htmlText.Replace(n.Data))
	}
}

func (t *Tree) writeElement(out *strings.Builder, n *html.Node, attributes []html.Attribute) {
	escaper := htmlAttribute
	if t.XML {
		escaper = xmlValue
	}
	out.WriteString("<" + n.Data)
	for _, a := range attributes {
		out.WriteString(" " + attributeName(a) + `="` + escaper.Replace(a.Val) + `"`)
	}
	if t.XML && n.FirstChild == nil {
		out.WriteString("/>")
		return
	}
	out.WriteByte('>')
	if isVoid(n) {
		return
	}
	for child := range n.ChildNodes() {
		t.write(out, child, child.Attr)
	}
	out.WriteString("</" + n.Data + ">")
}

func isRaw(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Xmp, atom.Iframe, atom.Noembed, atom.Noframes, atom.Noscript, atom.Plaintext:
		return n.Namespace == ""
	}
	return false
}

func isVoid(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return n.Namespace == ""
	}
	return false
}
