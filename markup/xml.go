package markup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"

	"github.com/ocw-doc/ocw-doc/internal/charset"
	"github.com/ocw-doc/ocw-doc/internal/dom"
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// ReadXML reads well-formed XML. Its blocks are "name: text", one for each attribute and element with text.
func ReadXML(ctx context.Context, source layout.Source, options layout.ReadOptions) (*layout.Document, error) {
	text, err := decode(ctx, source, options.Charsets(), charset.OfXML)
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
	doc.Flow = func() ([]layout.Block, error) { return xmlBlocks(ctx, tree) }
	doc.Lines = func(w io.Writer) error { return writeXMLValues(w, tree) }
	return doc, nil
}

func xmlBlocks(ctx context.Context, tree *dom.Tree) ([]layout.Block, error) {
	count := 0
	eachXMLValue(tree.Root, func(*html.Node, string, string) { count++ })
	if err := limits.Charge(ctx, int64(count)*flow.BlockBytes/2); err != nil { // this list never grows
		return nil, err
	}
	blocks := make([]layout.Block, 0, count)
	eachXMLValue(tree.Root, func(n *html.Node, attribute, text string) {
		path := tree.Path(n)
		if attribute != "" {
			path += "/@" + attribute
		}
		blocks = append(blocks, layout.Block{Text: xmlLine(n, attribute, text), Place: layout.Place{Path: path}})
	})
	return blocks, nil
}

func writeXMLValues(w io.Writer, tree *dom.Tree) error {
	out := bufio.NewWriter(w)
	eachXMLValue(tree.Root, func(n *html.Node, attribute, text string) {
		_, _ = out.WriteString(xmlLine(n, attribute, text) + "\n") // Flush reports the first error
	})
	return out.Flush()
}

func xmlLine(n *html.Node, attribute, text string) string {
	name := cmp.Or(attribute, n.Data)
	return name[strings.IndexByte(name, ':')+1:] + ": " + value.Collapse(text)
}

// eachXMLValue visits each element that has text of its own, taken whole, and each attribute outside those.
func eachXMLValue(n *html.Node, visit func(n *html.Node, attribute, text string)) {
	hasOwnText := false
	for child := range n.ChildNodes() {
		hasOwnText = hasOwnText || child.Type == html.TextNode && strings.TrimSpace(child.Data) != ""
	}
	if hasOwnText {
		visit(n, "", dom.Text(n))
	}
	for _, a := range n.Attr {
		if a.Val != "" && !strings.HasPrefix(a.Key, "xmlns") {
			visit(n, a.Key, a.Val)
		}
	}
	for child := n.FirstChild; child != nil && !hasOwnText; child = child.NextSibling {
		eachXMLValue(child, visit)
	}
}
