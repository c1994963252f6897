package layout

import (
	"cmp"
	"math"
)

// A Deck is a presentation.
type Deck struct {
	Width, Height float64
	Slides        []*Slide
}

// A Slide is one page of a deck.
type Slide struct {
	Number int // from 1, hidden slides included
	Title  string
	Hidden bool
	Shapes []Shape // by rounded y, then x
	Tables []*Table
	Charts []Chart
	Notes  string

	Comments []Annotation
}

// A Shape is a box of text. Y0 is its top edge.
type Shape struct {
	Box
	Text        string // paragraphs and line breaks are newlines
	Placeholder string
	Paragraphs  []Block // the same text, with its bullets and emphasis
}

// IsTitle reports whether the shape is a slide's title.
func (s Shape) IsTitle() bool { return s.Placeholder == "title" || s.Placeholder == "ctrTitle" }

// ReadingOrder compares two boxes on a slide: by rounded top edge, then from the left.
func (b Box) ReadingOrder(o Box) int {
	return cmp.Or(cmp.Compare(math.Round(b.Y0), math.Round(o.Y0)), cmp.Compare(b.X0, o.X0))
}

// A Chart holds the values that were saved with it.
type Chart struct {
	Box         Box
	Type, Title string
	Series      []Series
}

// A Series is one line or set of bars. A missing point is NaN.
type Series struct {
	Name       string
	Categories []string
	Values     []float64
}
