package layout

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
}

// A Shape is a box of text. Y0 is its top edge.
type Shape struct {
	Box
	Text        string // paragraphs and line breaks are newlines
	Placeholder string
}

// A Chart holds the values that were saved with it.
type Chart struct {
	Type, Title string
	Series      []Series
}

// A Series is one line or set of bars. A missing point is NaN.
type Series struct {
	Name       string
	Categories []string
	Values     []float64
}
