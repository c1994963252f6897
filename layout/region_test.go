package layout

import (
	"context"
	"strings"
	"testing"
)

func regionText(t *testing.T, doc *Document, r Region) string {
	t.Helper()
	matches, why, err := doc.InRegion(r, false)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, match := range matches {
		texts = append(texts, match.Text)
	}
	if texts == nil {
		return "!" + why
	}
	return strings.Join(texts, "; ")
}

func TestARegionOfAPageTakesWhatLiesHalfInside(t *testing.T) {
	doc := drawCells(testCell{x: 100, y: 700, text: "Unit four."}, testCell{x: 200, y: 700, text: "Dry"}, testCell{x: 100, y: 688, text: "Ghent"},
		testCell{page: 3, x: 100, y: 700, text: "Unit five."}).document()
	for want, region := range map[string]Region{
		"Unit four. Dry\nGhent":  {Number: 1, Box: Box{90, 680, 300, 720}},
		"Unit four.; Unit five.": {Box: Box{0, 699, 125, 720}},
		"Unit":                   {Number: 1, Box: Box{0, 699, 124, 720}, Words: true},
		"!less than half":        {Number: 1, Box: Box{0, 699, 124, 720}},
		"!there is no text":      {Number: 2, Box: Box{0, 0, 612, 792}},
		"!there is no page 4":    {Number: 4, Box: Box{0, 0, 612, 792}},
	} {
		if got := regionText(t, doc, region); got != want && (want[0] != '!' || !strings.HasPrefix(got, want)) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARegionOfASlideReadsAHiddenOneOnlyByNumber(t *testing.T) {
	top := Box{40, 20, 920, 80}
	doc := NewDocument(context.Background(), KindDeck, "pptx", "test.pptx")
	doc.Deck = &Deck{Slides: []*Slide{
		{Number: 1, Shapes: []Shape{{Box: top, Text: "Volumes"}, {Box: Box{40, 300, 920, 400}, Text: "Lower"}}},
		{Number: 2, Hidden: true, Shapes: []Shape{{Box: top, Text: "Draft"}}},
		{Number: 3, Tables: []*Table{{Place: Place{Box: top}}}},
	}}
	for number, want := range map[int]string{0: "Volumes", 2: "Draft", 3: "!slide 3 has a table in that box; read it with a table or label extract"} {
		if got := regionText(t, doc, Region{Number: number, Box: top}); got != want {
			t.Errorf("slide %d: got %q, want %q", number, got, want)
		}
	}
}
