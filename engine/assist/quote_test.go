package assist

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyRunOfWholeWordsIsFoundHoweverItIsSpaced(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-zé0-9$(.*\\\[’-]{1,6}`), 1, 12).Draw(t, "words")
		from := rapid.IntRange(0, len(words)-1).Draw(t, "from")
		quote := strings.Join(words[from:rapid.IntRange(from+1, len(words)).Draw(t, "to")], " ")
		text := strings.Join(words, rapid.SampledFrom([]string{" ", "\n", " \t "}).Draw(t, "gap"))
		start, end, found := findQuote(text, 0, len(text), strings.ToUpper(quote))
		if !found || strings.Join(strings.Fields(text[start:end]), " ") != quote {
			t.Fatalf("%q in %q: %d to %d, %v", quote, text, start, end, found)
		}
	})
}
