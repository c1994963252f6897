package markup

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/net/html"

	"github.com/ocw-doc/ocw-doc/internal/dom"
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// ReadXML reads well-formed XML. Its blocks are "name: text", one for each attribute and element with text.
func ReadXML(ctx context.Context, source layout.Source, options layout.ReadOptions) (*layout.Document, error) {
	text, err := decode(ctx, source, options.Charsets(), xmlCharset)
	if err != nil {
		return nil, err
	}
	doc := layout.NewDocument(ctx, layout.KindXML, "xml", source.Name)
	doc.Markup = func() (string, error) { return text, nil }
	tree, err := Tree(doc)
	if damaged, ok := errors.AsType[*fault.Error](err); ok && damaged.Remedy == "" {
		damaged.Remedy = `mend the file; if it is a web page, read it with "as": "html"`
	}
	if err != nil {
		return nil, err
	}
	doc.Flow = func() ([]layout.Block, error) { return appendXMLBlocks(nil, tree, tree.Root), nil }
	return doc, nil
}

func xmlCharset(head string) string {
	declaration, _, _ := strings.Cut(strings.TrimSpace(head), "?>")
	_, rest, found := strings.Cut(declaration, "encoding")
	if quoted := strings.FieldsFunc(rest, func(r rune) bool { return r == '"' || r == '\'' }); found && len(quoted) > 1 && strings.HasPrefix(declaration, "<?xml") {
		return quoted[1]
	}
	return ""
}

func appendXMLBlocks(blocks []layout.Block, tree *dom.Tree, n *html.Node) []layout.Block {
	add := func(name, text, step string) {
		if text = value.Collapse(text); text != "" {
			local := name[strings.IndexByte(name, ':')+1:]
			blocks = append(blocks, layout.Block{Text: local + ": " + text, Place: layout.Place{Path: tree.Path(n) + step}})
		}
	}
	hasOwnText := false
	for child := range n.ChildNodes() {
		hasOwnText = hasOwnText || child.Type == html.TextNode && strings.TrimSpace(child.Data) != ""
	}
	if hasOwnText {
		add(n.Data, dom.Text(n), "")
	}
	for _, a := range n.Attr {
		if !strings.HasPrefix(a.Key, "xmlns") {
			add(a.Key, a.Val, "/@"+a.Key)
		}
	}
	for child := n.FirstChild; child != nil && !hasOwnText; child = child.NextSibling {
		blocks = appendXMLBlocks(blocks, tree, child)
	}
	return blocks
}
