package extract

import (
	"iter"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// sourced ties text that was read from the input to its document and, when asked, to its place.
// place is called only when origins are wanted.
func (in *Input) sourced(text any, place func() layout.Place) *value.Sourced {
	found := &value.Sourced{Value: text}
	if parent, ok := in.Value.(*value.Sourced); ok {
		found.Context, found.Origin = parent.Context, parent.Origin
	}
	if in.Document == nil {
		return found
	}
	found.Context = contextOf(in.Document)
	if in.Origins {
		found.Origin = OriginOf(place(), value.Text(text))
	}
	return found
}

// OriginOf is the origin of text at a place.
func OriginOf(place layout.Place, text string) *value.Origin {
	origin := &value.Origin{Page: place.Page, Slide: place.Slide, Sheet: place.Sheet, Cell: place.Cell,
		Path: place.Path, Confidence: place.Confidence, Text: text}
	if box := place.Box; box != (layout.Box{}) {
		origin.Box = []float64{box.X0, box.Y0, box.Width(), box.Height()}
	}
	return origin
}

type contextKey struct{}

// contextOf gives the text that settles a document's number and date convention.
func contextOf(doc *layout.Document) *value.Context {
	context, _ := layout.Memo(doc, contextKey{}, func() (*value.Context, error) {
		return &value.Context{Texts: textsOf(doc)}, nil
	})
	return context
}

func textsOf(doc *layout.Document) iter.Seq[string] {
	if doc.Kind == layout.KindWorkbook {
		return doc.CellTexts()
	}
	return func(yield func(string) bool) {
		view := doc.RowText
		if doc.Kind == layout.KindHTML || doc.Kind == layout.KindXML {
			view = doc.Prose // the numbers in tags and scripts follow no reader's convention
		}
		if text, err := view(); err == nil {
			yield(text.String)
		}
	}
}
