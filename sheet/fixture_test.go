package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

type parts map[string]string

func (p parts) zipped() []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range p {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	_ = archive.Close()
	return file.Bytes()
}

func related(typesAndTargets ...string) string {
	xml := "<Relationships>"
	for i := 0; i < len(typesAndTargets); i += 2 {
		xml += fmt.Sprintf(`<Relationship Id="r%d" Type="x/%s" Target="%s"/>`, i/2, typesAndTargets[i], typesAndTargets[i+1])
	}
	return xml + "</Relationships>"
}

// xlsxOf is a workbook whose one sheet, S, has these rows. Others replace or add parts.
func xlsxOf(rows string, others parts) []byte {
	all := parts{
		"xl/workbook.xml":            workbookXML(""),
		"xl/_rels/workbook.xml.rels": related("worksheet", "s.xml"),
		"xl/s.xml":                   "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	}
	maps.Copy(all, others)
	return all.zipped()
}

func workbookXML(more string) string {
	return `<workbook><sheets><sheet name="S" r:id="r0"/></sheets>` + more + `</workbook>`
}

func odsOf(rows string) []byte {
	return parts{"content.xml": `<o:document-content><o:body><o:spreadsheet><t:table t:name="S">` + rows + `</t:table></o:spreadsheet></o:body></o:document-content>`}.zipped()
}

// packed writes the members of a binary record. A string is its bytes, and a wide is UTF-16.
func packed(members ...any) []byte {
	var data []byte
	for _, member := range members {
		switch m := member.(type) {
		case string:
			member = []byte(m)
		case wide:
			member = utf16.Encode([]rune(m))
		case int:
			member = uint16(m)
		}
		data, _ = binary.Append(data, binary.LittleEndian, member)
	}
	return data
}

type wide string

func read(t testing.TB, file []byte, password string) (*layout.Document, error) {
	return Read(t.Context(), layout.BytesSource("book", file), layout.ReadOptions{Password: password})
}

func mustRead(t testing.TB, file []byte) *layout.Document {
	t.Helper()
	doc, err := read(t, file, "")
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// memberOf gives a member of the first sheet as JSON.
func memberOf(doc *layout.Document, name string) (string, error) {
	data, err := doc.Data()
	book, _ := data.(*value.Object)
	if sheets := book.Objects("sheets"); len(sheets) > 0 {
		return value.JSON(sheets[0].Get(name)), nil
	}
	return "", err
}

func wantMember(t *testing.T, doc *layout.Document, name, want string) {
	t.Helper()
	if got, err := memberOf(doc, name); got != want || err != nil {
		t.Errorf("%s:\n got %s (%v)\nwant %s", name, got, err, want)
	}
}

// failure gives the error that reading a whole document meets.
func failure(doc *layout.Document, err error) error {
	if err != nil {
		return err
	}
	return doc.WriteText(&strings.Builder{})
}
