package dom

import (
	"strings"

	"golang.org/x/net/html"
)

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
