package opc

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

func zipped(t testing.TB, namesAndParts ...string) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(namesAndParts); i += 2 {
		part, _ := archive.Create(namesAndParts[i])
		_, _ = part.Write([]byte(namesAndParts[i+1]))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func opened(t testing.TB, file []byte, password string) (*Package, error) {
	return Open(t.Context(), bytes.NewReader(file), int64(len(file)), password)
}

func TestPartNamesIgnoreCaseAndSlashes(t *testing.T) {
	p, _ := opened(t, zipped(t, `XL\Book.xml`, "<a/>", "xl/my sheet.xml", "<a/>", "xl/_rels/book.xml.rels",
		`<Relationships><Relationship Id="a" Type="x/worksheet" Target="../xl/my%20sheet.xml"/>
		<Relationship Id="b" Type="x/hyperlink" Target="http://h/?a&amp;b" TargetMode="External"/></Relationships>`), "")
	related, err := p.Relationships("/xl/book.xml")
	if err != nil || !p.Has("xl/book.xml") || related.Part("worksheet") != "xl/my sheet.xml" || related.ByID("b").Target != "http://h/?a&b" {
		t.Fatal(related, err)
	}
}

func TestScannerVisitsChildrenWhateverIsLeftUnread(t *testing.T) {
	var seen []string
	err := ScanXML("part", strings.NewReader(`<?xml version="1.0"?><w:a><w:b id="1" r:id = 'x'><c/><c>no</c></w:b><e/><t>1 &lt; <![CDATA[&2]]></t></w:a>`), func(x *Scanner) {
		for x.Child(1) {
			seen = append(seen, string(x.Name())+x.AttrText("id")+x.RelationshipID())
			if string(x.Name()) == "t" {
				seen = append(seen, string(x.Text()))
			}
		}
	})
	if got := strings.Join(seen, "|"); err != nil || got != "b1x|e|t|1 < &2" {
		t.Fatal(got, err)
	}
}

func TestBadXMLIsAnError(t *testing.T) {
	for xml, want := range map[string]error{"<a><b>": fault.ErrDamaged, "<a><b c='": fault.ErrDamaged, "": fault.ErrDamaged, strings.Repeat("<a>", 5000): fault.ErrLimit} {
		if err := ScanXML("part", strings.NewReader(xml), (*Scanner).Skip); !errors.Is(err, want) {
			t.Errorf("%.20q: %v", xml, err)
		}
	}
}

func TestUTF16PartsAreDecoded(t *testing.T) {
	p, _ := opened(t, zipped(t, "a", "\xff\xfe<\x00a\x00>\x00\xe9\x00<\x00/\x00a\x00>\x00"), "")
	var text string
	if err := p.Scan("a", func(x *Scanner) { text = string(x.Text()) }); err != nil || text != "é" {
		t.Fatal(text, err)
	}
}

func TestAPartDeclaredPastTheLimitsIsNotInflated(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "a", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	_ = archive.Close()
	p, _ := opened(t, file.Bytes(), "")
	_, held := p.Read("a")
	_, streamed := p.Stream("a")
	if !errors.Is(held, fault.ErrLimit) || !errors.Is(streamed, fault.ErrLimit) {
		t.Fatal(held, streamed)
	}
}

func TestAnEncryptedPackageNeedsItsPassword(t *testing.T) {
	book, _ := excelize.NewFile().WriteToBuffer()
	file, err := excelize.Encrypt(book.Bytes(), &excelize.Options{Password: "pw"})
	if err != nil {
		t.Fatal(err)
	}
	for _, wrong := range []string{"", "other"} {
		if _, err := opened(t, file, wrong); !errors.Is(err, fault.ErrPassword) {
			t.Errorf("%q: %v", wrong, err)
		}
	}
	if p, err := opened(t, file, "pw"); err != nil || !p.Has("xl/workbook.xml") {
		t.Fatal(err)
	}
}
