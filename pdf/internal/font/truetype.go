package font

import (
	"unicode"

	"golang.org/x/text/encoding/charmap"
)

// readTrueType reads the cmap and post tables. Subsets lack so many others that font libraries refuse them.
func (p *program) readTrueType(font table) {
	tables := map[string]table{}
	for i := range min(font.uint(4, 2), 64) {
		entry := font.from(12 + 16*i)
		tables[string(entry.slice(0, 4))] = font.slice(entry.uint(8, 4), entry.uint(12, 4))
	}
	if cff := tables["CFF "]; cff != nil {
		p.readCFF(cff)
	}
	p.readPost(tables["post"])
	cmaps := tables["cmap"]
	byCode := map[uint32]uint32{}
	for i := range min(cmaps.uint(2, 2), 8) {
		entry := cmaps.from(4 + 8*i)
		platform, encoding := entry.uint(0, 2), entry.uint(2, 2)
		isUnicode := platform == 0 || platform == 3 && (encoding == 1 || encoding == 10)
		walkCMap(cmaps.from(entry.uint(4, 4)), func(code, glyph uint32) {
			switch {
			case glyph == 0 || code > unicode.MaxRune:
			case !isUnicode:
				byCode[code&0xFF] = glyph
				if code>>8 == 0xF0 && p.glyphs[glyph] == "" {
					p.glyphs[glyph] = string(rune(code))
				}
			case p.glyphs[glyph] == "" && code >= ' ':
				p.glyphs[glyph] = string(rune(code))
			}
		})
	}
	p.readBlanks(tables["loca"], 2+2*min(tables["head"].uint(50, 2), 1))
	for code, glyph := range byCode {
		if text := p.glyphs[glyph]; text != string(rune(0xF000+code)) {
			p.codes[code] = text
		}
	}
}

// readBlanks takes nameless glyphs that have no outline for spaces, which ToUnicode maps often leave out.
// A font with no outlines at all carries an OCR layer, and says nothing.
func (p *program) readBlanks(locations table, size int) {
	count := min(len(locations)/size-1, 1<<16)
	if count < 3 || locations.uint(count*size, size) == locations.uint(size, size) {
		return
	}
	for glyph := 1; glyph < count; glyph++ {
		if p.glyphs[uint32(glyph)] == "" && locations.uint(glyph*size, size) == locations.uint((glyph+1)*size, size) {
			p.glyphs[uint32(glyph)] = " "
		}
	}
}

// maxCodes bounds the walk of one cmap subtable, whose ranges could overlap without end.
const maxCodes = 1 << 17

func walkCMap(t table, visit func(code, glyph uint32)) {
	left := maxCodes
	each := func(first, last int, glyph func(code int) int) {
		for code := first; code <= last && left > 0; code, left = code+1, left-1 {
			visit(uint32(code), uint32(glyph(code)&0xFFFF))
		}
	}
	switch t.uint(0, 2) {
	case 0:
		each(0, 255, func(code int) int { return t.uint(6+code, 1) })
	case 4:
		size := t.uint(6, 2)
		for i := 0; i < size; i += 2 {
			first, delta, offset := t.uint(16+size+i, 2), t.uint(16+2*size+i, 2), t.uint(16+3*size+i, 2)
			each(first, t.uint(14+i, 2), func(code int) int {
				if offset == 0 {
					return code + delta
				}
				if glyph := t.uint(16+3*size+i+offset+2*(code-first), 2); glyph != 0 {
					return glyph + delta
				}
				return 0
			})
		}
	case 6:
		first := t.uint(6, 2)
		each(first, first+t.uint(8, 2)-1, func(code int) int { return t.uint(10+2*(code-first), 2) })
	case 12:
		for i := range min(t.uint(12, 4), len(t)/12) {
			group := t.from(16 + 12*i)
			first := group.uint(0, 4)
			each(first, group.uint(4, 4), func(code int) int { return group.uint(8, 4) + code - first })
		}
	}
}

// readPost reads the glyph names of format 2. The first 258 are the Macintosh character set.
func (p *program) readPost(t table) {
	if t.uint(0, 4) != 0x20000 {
		return
	}
	count := t.uint(32, 2)
	var names []string
	for rest := t.from(34 + 2*count); len(rest) > 0; rest = rest.from(1 + int(rest[0])) {
		names = append(names, string(rest.slice(1, int(rest[0]))))
	}
	for glyph := range count {
		switch i := t.uint(34+2*glyph, 2); {
		case i >= 3 && i <= 97:
			p.glyphs[uint32(glyph)] = string(rune(i - 3 + ' '))
		case i >= 98 && i <= 225:
			p.glyphs[uint32(glyph)] = string(charmap.Macintosh.DecodeByte(byte(i - 98 + 0x80)))
		case i >= 258 && i-258 < len(names):
			p.glyphs[uint32(glyph)] = glyphText(names[i-258])
		}
	}
}
