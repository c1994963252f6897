package dom

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/antchfx/xmlquery"
	"golang.org/x/net/html"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

func TestNamesAndTextAgreeWithAnotherParser(t *testing.T) {
	const text = `<?xml version="1.0"?><a xmlns="urn:a" xmlns:p="urn:p">x<![CDATA[<y>]]>&amp;<p:b xmlns:p="urn:q" p:c="1"><d xmlns="">z</d></p:b><p:b/><d/></a>`
	tree, err := ParseXML(text)
	other, otherErr := xmlquery.Parse(strings.NewReader(text))
	if err = errors.Join(err, otherErr); err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for n := range tree.Root.Descendants() {
		if _, local := splitName(n.Data); n.Type == html.ElementNode {
			got = append(got, fmt.Sprintln(n.Namespace, local, Text(n)))
		}
	}
	for _, n := range xmlquery.Find(other, "//*") {
		want = append(want, fmt.Sprintln(n.NamespaceURI, n.Data, n.InnerText()))
	}
	if len(got) != 5 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestXMLThatIsNotWellFormedFailsWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"<a>\n<b></a>": "line 2: damaged XML: element <b> closed by </a>",
		"<a><b/>":      "it ends inside <a>",
		"<a/></a>":     "</a> closes nothing",
		"<p:a/>":       "the prefix of <p:a> is not declared",
		"<a/><b/>":     "one root element",
		"only text":    "one root element",
	} {
		if _, err := ParseXML(text); !errors.Is(err, fault.ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestXMLOfVersion11IsRead(t *testing.T) {
	if tree, err := ParseXML(`<?xml version="1.1"?><a>1.1</a>`); err != nil || Text(tree.Root) != "1.1" {
		t.Error(err)
	}
}
