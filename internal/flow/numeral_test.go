package flow

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ocw-doc/ocw-doc/layout"
)

func TestNumeralsAreSpeltAsWordShowsThem(t *testing.T) {
	for _, c := range []struct {
		n            int
		format, want string
	}{
		{28, "lowerLetter", "bb"}, {1994, "upperRoman", "MCMXCIV"}, {0, "lowerRoman", "0"}, {7, "decimalZero", "07"},
		{112, "ordinal", "112th"}, {22, "ordinal", "22nd"}, {21, "cardinalText", "Twenty-one"}, {30, "ordinalText", "Thirtieth"},
		{23, "chineseCounting", "二十三"}, {3, "decimalEnclosedCircle", "③"}, {2, "russianUpper", "Б"}, {1 << 30, "upperLetter", "1073741824"},
	} {
		if got := Numeral(c.n, c.format); got != c.want {
			t.Errorf("%d as %s: got %s; want %s", c.n, c.format, got, c.want)
		}
	}
}

func TestSpansCoverTheirRunsHoweverTheLineIsTrimmed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var line Line
		var bold, spanned string
		for _, run := range rapid.SliceOf(rapid.StringMatching(`[ é\ta]{0,4}`)).Draw(t, "runs") {
			look := Look{}
			if rapid.Bool().Draw(t, "bold") {
				look.Style, bold = layout.Bold, bold+run
			}
			line.AddCollapsed(run, look)
		}
		text, spans := line.Take()
		for _, span := range spans {
			spanned += text[span.Start:span.End]
		}
		if strings.Join(strings.Fields(spanned), "") != strings.Join(strings.Fields(bold), "") {
			t.Fatalf("%q is bold in %q; want %q", spanned, text, bold)
		}
	})
}
