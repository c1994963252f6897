package pdf_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/layout"
)

// widget puts a field beside the label "Label:".
func widget(members string, objects ...string) sample {
	return sample{
		content: at(100, 700, "Label:"), page: "/Annots[5 0 R]", catalog: "/AcroForm<</Fields[5 0 R]>>",
		objects: append([]string{"<</Subtype/Widget/T(f)/Rect[150 696 300 712]" + members + ">>"}, objects...),
	}
}

func appearance(text string) string {
	return stream("/BBox[0 0 150 16]/Resources<</Font<<"+standardFonts+">>>>", at(2, 4, text))
}

func properties(t *testing.T, doc *layout.Document) layout.Properties {
	t.Helper()
	p, err := doc.ReadProperties()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestFieldsAreReadByNameAndOnThePage(t *testing.T) {
	const ownLook, states = "/AP<</N 6 0 R>>", "/AP<</N<</Off null/Ja 6 0 R>>>>"
	for _, c := range []struct {
		name string
		sample
		text, value string
	}{
		{"with an appearance", widget("/FT/Tx/V(Ada)"+ownLook, appearance("Ada")), "Label:|Ada", `"Ada"`},
		{"without one", widget("/FT/Tx/V<FEFF0141006F>"), "Label:|Ło", `"Ło"`},
		{"with one that is out of date", widget("/FT/Tx/V(new)"+ownLook, appearance("old")), "Label:|new", `"new"`},
		{"formatted by a script", widget("/FT/Tx/V(1200)/AA<</F<<>>>>"+ownLook, appearance("$1,200.00")), "Label:|$1,200.00", `"1200"`},
		{"in boxes of one letter", widget("/FT/Tx/Ff 16777216/V(123)"+ownLook, appearance("1     2     3")), "Label:|123", `"123"`},
		{"blank", widget("/FT/Tx"), "Label:", "null"},
		{"hidden", widget("/FT/Tx/F 2/V(x)"), "Label:", `"x"`},
		{"a checkbox that is on by any name", widget("/FT/Btn/V/Ja/AS/Ja"+states, appearance("4")), "Label:|☒", "true"},
		{"a checkbox that is off", widget("/FT/Btn/AS/Off"+states, appearance("4")), "Label:|☐", "false"},
		{"a choice", widget("/FT/Ch/V(DE)/Opt[[(FR)(France)][(DE)(Germany)]]"), "Label:|Germany", `"Germany"`},
		{"an empty signature", widget("/FT/Sig"), "Label:", "null"},
		{"a signature", widget("/FT/Sig/V<</Contents<00>/Name(Ada)/M(D:20270104081500+01'00')>>"), "Label:",
			`{"type":"signature","verified":false,"name":"Ada","date":"2027-01-04T08:15:00+01:00"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc, page := mustRead(t, c.bytes())
			if spell(page) != c.text {
				t.Errorf("got %q, want %q", spell(page), c.text)
			}
			wantJSON(t, properties(t, doc).Fields, `{"f":`+c.value+`}`)
		})
	}
}

func TestARadioGroupGivesItsOptionUnderItsFullName(t *testing.T) {
	doc, page := mustRead(t, sample{page: "/Annots[7 0 R 8 0 R]", catalog: "/AcroForm<</Fields[5 0 R]>>", objects: []string{
		"<</T(order)/Kids[6 0 R]>>", "<</T(pay)/Parent 5 0 R/FT/Btn/Ff 32768/V/1/Opt[(Cash)(Card)]/Kids[7 0 R 8 0 R]>>",
		"<</Subtype/Widget/Parent 6 0 R/Rect[100 700 112 712]/AP<</N<</0 4 0 R>>>>>>",
		"<</Subtype/Widget/Parent 6 0 R/Rect[200 700 212 712]/AP<</N<</1 4 0 R>>>>>>",
	}}.bytes())
	wantJSON(t, properties(t, doc).Fields, `{"order.pay":"Card"}`)
	if spell(page) != "☐|☒" {
		t.Errorf("got %q", spell(page))
	}
}

func TestTypedTextIsOnThePageAndNotesStayApart(t *testing.T) {
	doc, page := mustRead(t, sample{content: at(100, 700, "Date:"),
		page: "/Annots[<</Subtype/FreeText/Rect[150 696 300 710]/Contents(4 May)>><</Subtype/Text/Rect[320 696 340 712]/T(Ada)/Contents(Check this)>>]"}.bytes())
	if spell(page) != "Date:|4 May" {
		t.Errorf("got %q", spell(page))
	}
	want := layout.Annotation{Type: "Text", Author: "Ada", Text: "Check this", Place: layout.Place{Page: 1, Box: layout.Box{X0: 320, Y0: 696, X1: 340, Y1: 712}}}
	if got := properties(t, doc).Annotations; len(got) != 2 || got[1] != want {
		t.Errorf("got %v", got)
	}
}

func TestMetadataAndAttachments(t *testing.T) {
	const invoice = "<Invoice><ID>7</ID></Invoice>"
	s := sample{content: at(9, 9, "x"), catalog: "/Metadata 7 0 R/AF[5 0 R]/Names<</EmbeddedFiles<</Names[(a) 5 0 R]>>>>", objects: []string{
		"<</UF(../factur-x.xml)/EF<</F 6 0 R>>>>", stream("/Filter/FlateDecode", deflated(invoice)),
		stream("", "<x:xmpmeta><rdf:RDF><rdf:Description><dc:creator><rdf:Seq><rdf:li>Ada</rdf:li></rdf:Seq></dc:creator></rdf:Description></rdf:RDF></x:xmpmeta>"),
	}}
	doc, _ := mustRead(t, assemble(`/Info<</Title(Lease \204 draft)/CreationDate(D:20270104)>>`, s.bodies()...))
	p := properties(t, doc)
	wantJSON(t, p.Metadata, `{"title":"Lease — draft","created":"2027-01-04","author":"Ada"}`)
	if len(p.Attachments) != 1 || p.Attachments[0].Name != "factur-x.xml" {
		t.Fatalf("got %v", p.Attachments)
	}
	if data, err := p.Attachments[0].Read(); string(data) != invoice {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestADynamicFormGivesItsDataAndNeverItsNotice(t *testing.T) {
	dynamic := func(data string) []byte {
		return sample{content: at(100, 700, "Please wait..."), catalog: "/NeedsRendering true/AcroForm<</XFA[(datasets) 5 0 R]>>",
			objects: []string{stream("", "<xfa:datasets><xfa:data><form>"+data+"</form></xfa:data></xfa:datasets>")}}.bytes()
	}
	doc, page := mustRead(t, dynamic("<name>Ada</name><item>1</item><item>2</item>"))
	if spell(page) != "form.name:|Ada\nform.item:|1\nform.item[1]:|2" {
		t.Errorf("got %q", spell(page))
	}
	wantJSON(t, properties(t, doc).Fields, `{"form.name":"Ada","form.item":"1","form.item[1]":"2"}`)
	if _, _, err := read(t, dynamic("<name/>"), withoutOCR); !errors.Is(err, fault.ErrUnsupported) || !strings.Contains(err.Error(), "XFA") {
		t.Errorf("got %v", err)
	}
}
