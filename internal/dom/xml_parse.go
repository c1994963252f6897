package dom

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// An xmlBuilder makes a tree from tokens. It takes raw ones, as the tops have lost their prefixes.
type xmlBuilder struct {
	open     *html.Node
	depth    int64
	text     []byte              // characters and CDATA since the last node
	bindings map[string][]string // by prefix, the innermost URI last
	names    map[xml.Name]string
}

// ParseXML parses well-formed XML that is already decoded. An entity that a DOCTYPE declares
// stays as written, and nothing external is fetched.
func ParseXML(text string) (*Tree, error) {
	head := text[:min(len(text), len(`<?xml version="1.1"`))] // the decoder refuses that version, which differs in nothing that it reads
	if strings.HasPrefix(head, "<?xml") && strings.Contains(head, "1.1") {
		text = strings.Replace(head, "1.1", "1.0", 1) + text[len(head):]
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = entitiesOf(text)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	root := &html.Node{Type: html.DocumentNode}
	b := xmlBuilder{open: root, names: map[xml.Name]string{}, bindings: map[string][]string{"xml": {"http://www.w3.org/XML/1998/namespace"}}}
	err := b.read(decoder)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntax.Msg)
	}
	if err != nil && !errors.Is(err, fault.ErrLimit) {
		line, _ := decoder.InputPos()
		err = fault.New("line "+strconv.Itoa(line), "", "%w XML: %v", fault.ErrDamaged, err)
	}
	if err != nil {
		return nil, err
	}
	return newTree(root, root, true), checkOneRoot(root)
}

func (b *xmlBuilder) read(decoder *xml.Decoder) error {
	for {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.CharData:
			b.text = append(b.text, token...)
		case xml.Comment:
			b.add(&html.Node{Type: html.CommentNode, Data: string(token)})
		case xml.StartElement:
			err = b.start(token)
		case xml.EndElement:
			err = b.end(b.written(token.Name))
		}
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return err
		case b.depth > 0:
			return fmt.Errorf("it ends inside <%s>", b.open.Data)
		default:
			b.endText()
			return nil
		}
	}
}

func (b *xmlBuilder) add(n *html.Node) {
	b.endText()
	b.open.AppendChild(n)
}

func (b *xmlBuilder) endText() {
	if text := string(b.text); text != "" && (b.depth > 0 || strings.TrimSpace(text) != "") {
		b.open.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	}
	b.text = b.text[:0]
}

// written gives a name with its prefix, as one string that all its uses share.
func (b *xmlBuilder) written(name xml.Name) string {
	text, seen := b.names[name]
	if !seen {
		text = strings.TrimPrefix(name.Space+":"+name.Local, ":")
		b.names[name] = text
	}
	return text
}

func (b *xmlBuilder) start(tag xml.StartElement) error {
	element := &html.Node{Type: html.ElementNode, Data: b.written(tag.Name), Attr: slices.Grow([]html.Attribute(nil), len(tag.Attr))}
	for _, a := range tag.Attr {
		attribute := html.Attribute{Key: b.written(a.Name), Val: a.Value}
		if element.Attr = append(element.Attr, attribute); isDeclaration(attribute) {
			prefix := declaredPrefix(attribute)
			b.bindings[prefix] = append(b.bindings[prefix], a.Value)
		}
	}
	for i, a := range tag.Attr {
		if a.Name.Space != "" {
			element.Attr[i].Namespace = b.uri(a.Name.Space)
		}
	}
	if element.Namespace = b.uri(tag.Name.Space); element.Namespace == "" && tag.Name.Space != "" {
		return fmt.Errorf("the prefix of <%s> is not declared", element.Data)
	}
	b.add(element)
	b.open, b.depth = element, b.depth+1
	return limits.MarkupDepth.Check(b.depth)
}

func (b *xmlBuilder) end(name string) error {
	switch {
	case b.depth == 0:
		return fmt.Errorf("</%s> closes nothing", name)
	case name != b.open.Data:
		return fmt.Errorf("element <%s> closed by </%s>", b.open.Data, name)
	}
	b.endText()
	for _, a := range b.open.Attr {
		if isDeclaration(a) {
			prefix := declaredPrefix(a)
			b.bindings[prefix] = b.bindings[prefix][:len(b.bindings[prefix])-1]
		}
	}
	b.open, b.depth = b.open.Parent, b.depth-1
	return nil
}

func declaredPrefix(declaration html.Attribute) string {
	return strings.TrimPrefix(declaration.Key[len("xmlns"):], ":")
}

func (b *xmlBuilder) uri(prefix string) string {
	if uris := b.bindings[prefix]; len(uris) > 0 {
		return uris[len(uris)-1]
	}
	return ""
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

func checkOneRoot(root *html.Node) error {
	tops, hasElement := 0, false
	for top := range root.ChildNodes() {
		if top.Type != html.CommentNode {
			tops++
		}
		hasElement = hasElement || top.Type == html.ElementNode
	}
	if tops != 1 || !hasElement {
		return fault.New("", "", "%w XML: it must have one root element, with nothing around it", fault.ErrDamaged)
	}
	return nil
}
