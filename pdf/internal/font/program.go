package font

import (
	"bytes"

	"github.com/ocw-doc/ocw-doc/pdf/internal/object"
)

// A program is what an embedded font says about its own glyphs.
type program struct {
	codes  map[uint32]string // by its built-in encoding
	glyphs map[uint32]string // by glyph number
}

// loadProgram never fails: a missing or damaged program knows nothing.
func loadProgram(descriptor object.Value) *program {
	p := &program{codes: map[uint32]string{}, glyphs: map[uint32]string{}}
	for _, key := range []string{"FontFile", "FontFile2", "FontFile3"} {
		data, _ := descriptor.Get(key).Stream(nil)
		switch {
		case len(data) < 4:
		case data[0] == '%' || data[0] == 0x80:
			p.readType1(data)
		case data[0] == 1:
			p.readCFF(data)
		default:
			p.readTrueType(data)
		}
	}
	return p
}

func (p *program) textOfCode(code uint32) string   { return p.codes[code] }
func (p *program) textOfGlyph(glyph uint32) string { return p.glyphs[glyph] }

// textOfName reads names that give a glyph's number, such as g36.
func (p *program) textOfName(name string) string {
	if glyph, ok := numberedGlyph(name); ok && name[0] == 'g' {
		return p.glyphs[glyph]
	}
	return ""
}

// readType1 reads the "dup 65 /A put" lines of the part that is not encrypted.
func (p *program) readType1(data []byte) {
	data, _, _ = bytes.Cut(data, []byte("eexec"))
	_, data, _ = bytes.Cut(data, []byte("/Encoding"))
	s := object.Scanner{Data: data}
	for token := s.Next(); token != object.End; token = s.Next() {
		switch {
		case token != object.Word:
		case string(s.Text()) == "StandardEncoding":
			p.useStandardEncoding()
		case string(s.Text()) == "def":
			return
		case string(s.Text()) == "dup" && s.Next() == object.Number && s.Next() == object.Name:
			p.codes[uint32(s.Num)] = glyphText(string(s.Text()))
		}
	}
}

func (p *program) useStandardEncoding() {
	for code, text := range standardFont("Helvetica").encoding {
		p.codes[uint32(code)] = text
	}
}

// A table is font data whose reads past either end give zero.
type table []byte

func (t table) from(offset int) table {
	if offset < 0 || offset > len(t) {
		return nil
	}
	return t[offset:]
}

func (t table) slice(offset, size int) table {
	t = t.from(offset)
	return t[:max(0, min(size, len(t)))]
}

func (t table) uint(offset, size int) int { return int(object.BigEndian(t.slice(offset, size))) }
