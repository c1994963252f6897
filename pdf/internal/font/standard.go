package font

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/layout"
)

//go:embed data/metrics.txt
var metricsFile string

// A standard font is one of the fourteen that a PDF may use without describing them.
type standard struct {
	encoding [256]string
	widths   map[rune]float64
}

var standardFonts = sync.OnceValue(func() map[string]func() *standard {
	fonts := map[string]func() *standard{}
	for line := range strings.Lines(metricsFile) {
		name, glyphs, _ := strings.Cut(line, " ")
		fonts[name] = sync.OnceValue(func() *standard { return parseMetrics(strings.Fields(glyphs)) })
	}
	return fonts
})

func standardFont(name string) *standard { return standardFonts()[name]() }

func parseMetrics(fields []string) *standard {
	font := &standard{widths: map[rune]float64{}}
	for ; len(fields) >= 3; fields = fields[3:] {
		code, _ := strconv.Atoi(fields[0])
		width, _ := strconv.Atoi(fields[1])
		text := listedGlyph(fields[2])
		if code >= 0 {
			font.encoding[code] = text
		}
		r, _ := utf8.DecodeRuneInString(text)
		font.widths[r] = float64(width) / 1000
	}
	font.widths['\u00A0'], font.widths['\u00AD'] = font.widths[' '], font.widths['-']
	return font
}

// standardWidth measures a character in the standard font that a viewer would put in place of the named one.
func standardWidth(name string, style layout.Style, r rune) float64 {
	name = strings.ToLower(name)
	face := "Helvetica"
	switch {
	case style&layout.Monospace != 0:
		return 0.6
	case strings.HasPrefix(name, "symbol"):
		face = "Symbol"
	case strings.Contains(name, "dingbats"):
		face = "ZapfDingbats"
	case containsAny(name, "times", "georgia", "garamond", "roman"):
		face = [...]string{"Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"}[style&(layout.Bold|layout.Italic)]
	case style&layout.Bold != 0:
		face = "Helvetica-Bold"
	}
	if width, ok := standardFont(face).widths[r]; ok {
		return width
	}
	return 0.5
}
