package layout

import (
	"errors"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"io"
)

// Blocks gives the paragraphs and tables of any format, in reading order.
func (d *Document) Blocks() ([]Block, error) { return nil, errors.ErrUnsupported }

// A Text is a view of a document that knows where each of its bytes came from.
type Text struct {
	String string
	Locate func(start, end int) Place
}

// RowText gives what a regex sees by default.
func (d *Document) RowText() (Text, error) { return Text{}, errors.ErrUnsupported }

// Prose gives the paragraphs in reading order, without running rows.
func (d *Document) Prose() (Text, error) { return Text{}, errors.ErrUnsupported }

// Data gives what an id bound to the document holds, which makes a document a [value.Handle].
func (d *Document) Data() (any, error) { return nil, errors.ErrUnsupported }

// Member gives one member of what jsonpath sees, building no other.
func (d *Document) Member(name string) (any, error) { return nil, errors.ErrUnsupported }

// WriteText writes every word in reading order.
func (d *Document) WriteText(w io.Writer) error { return errors.ErrUnsupported }

// WriteJSON writes what jsonpath sees, on one line.
func (d *Document) WriteJSON(w io.Writer) error { return errors.ErrUnsupported }

// WriteMarkdown writes headings, paragraphs, lists and tables.
func (d *Document) WriteMarkdown(w io.Writer) error { return errors.ErrUnsupported }

// WriteOutline writes the tree of sections.
func (d *Document) WriteOutline(w io.Writer) error { return errors.ErrUnsupported }

var _ value.Memberer = (*Document)(nil)
