package font

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// wingdings holds the marks that documents use as bullets, ticks and boxes.
var wingdings = map[byte]rune{
	0x20: ' ', 0x21: '✏', 0x22: '✂', 0x28: '☎', 0x29: '✆', 0x2A: '✉', 0x3F: '✍', 0x46: '☞', 0x4A: '☺', 0x4C: '☹',
	0x6C: '●', 0x6D: '❍', 0x6E: '■', 0x6F: '□', 0x70: '□', 0x71: '❑', 0x72: '❒', 0x73: '⬧', 0x74: '⧫', 0x75: '◆',
	0x76: '❖', 0x77: '⬥', 0x78: '⌧', 0x9E: '·', 0x9F: '•', 0xA0: '▪', 0xA1: '○', 0xA2: '○', 0xA4: '◉', 0xA5: '◎',
	0xA7: '▪', 0xA8: '☐', 0xAB: '★', 0xD8: '➢', 0xDF: '←', 0xE0: '→', 0xE1: '↑', 0xE2: '↓', 0xE8: '➔', 0xEF: '⇦',
	0xF0: '⇨', 0xFB: '✗', 0xFC: '✓', 0xFD: '☒', 0xFE: '☑',
}

var wingdings2 = map[byte]rune{
	0x20: ' ', 0x4F: '✗', 0x50: '✓', 0x51: '☒', 0x52: '☑', 0x53: '☒', 0x54: '☒', 0x97: '•', 0x98: '●', 0x99: '○', 0xA2: '■', 0xA3: '☐',
}

var webdings = map[byte]rune{0x20: ' ', 0x61: '✓', 0x63: '☐', 0x67: '■', 0x6E: '●', 0x72: '✗'}

// symbolTable gives the encoding of a font of symbols, whatever the PDF calls it, or nil for other fonts.
func symbolTable(name string) func(code byte) string {
	name = strings.ToLower(name)
	switch {
	case strings.HasPrefix(name, "symbol") && !strings.HasPrefix(name, "symbola"):
		return func(code byte) string { return standardFont("Symbol").encoding[code] }
	case containsAny(name, "zapfdingbats", "zadb") || name == "dingbats":
		return func(code byte) string { return standardFont("ZapfDingbats").encoding[code] }
	case containsAny(name, "wingdings2", "wingdings 2", "wingdings-2"):
		return marks(wingdings2)
	case containsAny(name, "wingdings3", "wingdings 3", "wingdings-3"):
		return marks(map[byte]rune{0x20: ' '})
	case strings.Contains(name, "wingdings"):
		return marks(wingdings)
	case strings.Contains(name, "webdings"):
		return marks(webdings)
	}
	return nil
}

// marks reads any picture that is not in the table as a bullet.
func marks(table map[byte]rune) func(byte) string {
	return func(code byte) string {
		if r, ok := table[code]; ok {
			return string(r)
		}
		return "•"
	}
}

// symbols mends text that only repeats a code: from U+F000, as Windows does for fonts of symbols,
// or as a Latin letter in a font that has none.
func (f *Font) symbols(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	private := r>>8 == 0xF0
	if size != len(text) || !private && (r > 0xFF || !f.pictures) {
		return text
	}
	table := symbolTable(f.Name)
	switch {
	case table != nil && table(byte(r)) != "":
		return table(byte(r))
	case r == 0xF0B7:
		return "•"
	case wingdings[byte(r)] != 0 && byte(r) > unicode.MaxASCII:
		return string(wingdings[byte(r)])
	}
	return text
}
