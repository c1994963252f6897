package tie

import (
	"strings"

	"github.com/ocw-doc/ocw-doc/layout"
)

// A sighting is a place where a wanted value stands, in one of a document's texts.
type sighting struct {
	span
	view  layout.Text
	prose bool // the text is the paragraphs, and not the rows
	only  bool // the document has no other text to search
}

// sightingsOf searches the texts that a regex can read: the prose, and the rows where those differ.
func sightingsOf(w *wanted) (seen []sighting) {
	doc := w.Document
	look := func(view func() (layout.Text, error), prose, only bool) {
		text, err := view()
		if err != nil { // the caller has read the document before, and reported this
			return
		}
		var here func(span) bool
		if w.Place != (layout.Place{}) {
			here = func(at span) bool { return w.isAt(text.Locate(at.start, at.end)) }
		}
		for _, at := range w.in(text.String, here) {
			seen = append(seen, sighting{at, text, prose, only})
		}
	}
	switch doc.Kind {
	case layout.KindJSON, layout.KindXML:
	case layout.KindWorkbook:
		look(doc.RowText, false, true)
	case layout.KindPDF:
		look(doc.Prose, true, false)
		look(doc.RowText, false, false)
	default:
		look(doc.Prose, true, true)
	}
	return seen
}

// isAt reports whether a place may be the picked one. What either leaves unsaid does not count.
func (e Example) isAt(place layout.Place) bool {
	pick := e.Place
	switch {
	case pick.Page != 0 && place.Page != pick.Page, pick.Slide != 0 && place.Slide != pick.Slide:
		return false
	case pick.Cell != "" && place.Cell != "":
		a, _ := layout.ParseRange(pick.Cell)
		b, _ := layout.ParseRange(place.Cell)
		return (pick.Sheet == "" || pick.Sheet == place.Sheet) && a.Row <= b.RowEnd && b.Row <= a.RowEnd && a.Col <= b.ColEnd && b.Col <= a.ColEnd
	case strings.HasPrefix(pick.Path, "$") && place.Path != "":
		return plainPath(pick.Path) == plainPath(place.Path)
	}
	return pick.Box == (layout.Box{}) || place.Box == (layout.Box{}) || touch(pick.Box, place.Box, 0)
}

func touch(a, b layout.Box, margin float64) bool {
	return a.X0 <= b.X1+margin && b.X0 <= a.X1+margin && a.Y0 <= b.Y1+margin && b.Y0 <= a.Y1+margin
}

// line gives the extent of the line in which the sighting starts.
func (s sighting) line() span {
	text := s.view.String
	end := len(text)
	if i := strings.IndexByte(text[s.start:], '\n'); i >= 0 {
		end = s.start + i
	}
	return span{strings.LastIndexByte(text[:s.start], '\n') + 1, end}
}
