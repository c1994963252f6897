package layout

import (
	"io"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// A viewer builds the views of one kind of document. Each embeds [flowView], and replaces
// the views that its kind shows in a way of its own.
type viewer interface {
	blocks() ([]Block, error)
	rowText() (Text, error)
	data() (any, error)
	member(name string) (any, error)
	writeText(w io.Writer) error
	writeJSON(w io.Writer) error
	writeMarkdown(w io.Writer) error
}

func (d *Document) viewer() viewer {
	switch d.Kind {
	case KindWorkbook:
		return sheetView{flowView{d}}
	case KindPDF:
		return pageView{flowView{d}}
	case KindDeck:
		return deckView{flowView{d}}
	case KindHTML:
		return htmlView{flowView{d}}
	case KindXML:
		return xmlView{flowView{d}}
	case KindJSON:
		return dataView{flowView{d}}
	case KindText:
		return textView{flowView{d}}
	default:
		return flowView{d}
	}
}

// A Text is a view of a document that knows where each of its bytes came from.
type Text struct {
	String string
	Locate func(start, end int) Place
}

type (
	blocksKey  struct{}
	rowTextKey struct{}
	dataKey    struct{}
)

// Blocks gives the paragraphs and tables of any format, in reading order.
func (d *Document) Blocks() ([]Block, error) { return Memo(d, blocksKey{}, d.viewer().blocks) }

// RowText gives what a regex sees by default.
func (d *Document) RowText() (Text, error) { return Memo(d, rowTextKey{}, d.viewer().rowText) }

// Data gives what an id bound to the document holds, which makes a document a [value.Handle].
func (d *Document) Data() (any, error) { return Memo(d, dataKey{}, d.viewer().data) }

// Member gives one member of what jsonpath sees, building no other.
func (d *Document) Member(name string) (any, error) { return d.viewer().member(name) }

// WriteText writes every word in reading order.
func (d *Document) WriteText(w io.Writer) error {
	if d.Lines != nil {
		return d.Lines(w)
	}
	return d.viewer().writeText(w)
}

// WriteJSON writes what jsonpath sees, on one line.
func (d *Document) WriteJSON(w io.Writer) error { return d.viewer().writeJSON(w) }

// WriteMarkdown writes headings, paragraphs, lists and tables.
func (d *Document) WriteMarkdown(w io.Writer) error { return d.viewer().writeMarkdown(w) }

var _ value.Memberer = (*Document)(nil)
