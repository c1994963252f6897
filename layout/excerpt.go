package layout

import (
	"math"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// An Excerpt is what surrounds a place, in enough detail to draw it. One of its three forms is set.
type Excerpt struct {
	Picture *Picture `json:"picture,omitempty"`
	// Grid has column letters in its first row and row numbers in its first column.
	Grid [][]string `json:"grid,omitempty"`
	// Passage is the text before the place, at it, and after it.
	Passage []string `json:"passage,omitempty"`
}

// A Picture is a strip of a page or a slide. Boxes are x, y, width and height, with y growing downwards.
type Picture struct {
	Width  float64       `json:"width"`
	Height float64       `json:"height"`
	View   [4]float64    `json:"view"`
	Mark   [4]float64    `json:"mark"`
	Texts  []PictureText `json:"texts"`
	Rules  [][4]float64  `json:"rules,omitempty"`
}

// A PictureText is a line of a page, which fills its box, or a shape of a slide, which wraps in it.
type PictureText struct {
	Box   [4]float64 `json:"box"`
	Text  string     `json:"text"`
	Bold  bool       `json:"bold,omitempty"`
	Wraps bool       `json:"wraps,omitempty"`
}

const (
	excerptMargin = 44.0  // points above and below the place
	excerptHeight = 300.0 // points at most
	excerptBytes  = 240   // of text on each side
	excerptCells  = 3     // on each side
	excerptRows   = 2000  // of a sheet that are kept for excerpts
)

// Excerpt gives what surrounds an origin, or nil where the document cannot show it.
func (d *Document) Excerpt(origin *value.Origin) *Excerpt {
	var box Box
	if b := origin.Box; len(b) == 4 {
		box = Box{b[0], b[1], b[0] + b[2], b[1] + b[3]}
	}
	switch {
	case origin.Cell != "":
		return d.gridExcerpt(origin.Sheet, origin.Cell)
	case origin.Page > 0 && box != Box{}:
		return d.pageExcerpt(origin.Page, box)
	case d.Deck != nil && origin.Slide > 0 && origin.Slide <= len(d.Deck.Slides) && box != Box{}:
		return d.slideExcerpt(d.Deck.Slides[origin.Slide-1], box)
	case d.Kind == KindJSON || d.Kind == KindWorkbook:
		return nil
	}
	return d.passageExcerpt(origin.Text)
}

func rounded(b Box) [4]float64 {
	tenth := func(v float64) float64 { return math.Round(v*10) / 10 }
	return [4]float64{tenth(b.X0), tenth(b.Y0), tenth(b.Width()), tenth(b.Height())}
}

func (d *Document) pageExcerpt(number int, mark Box) *Excerpt {
	page, err := d.Page(number)
	if err != nil {
		return nil
	}
	flipped := func(b Box) [4]float64 { return rounded(Box{b.X0, page.Height - b.Y1, b.X1, page.Height - b.Y0}) }
	top := mark.Y1 + excerptMargin
	strip, view := Box{0, max(mark.Y0-excerptMargin, top-excerptHeight), page.Width, top}, mark
	picture := &Picture{Width: page.Width, Height: page.Height, Mark: flipped(mark)}
	for _, row := range page.Rows {
		for _, cell := range row.Cells {
			if strip.Overlap(cell.Box) > 0 {
				bold := !slices.ContainsFunc(cell.Words, func(w Word) bool { return w.Style&Bold == 0 })
				picture.Texts, view = append(picture.Texts, PictureText{Box: flipped(cell.Box), Text: cell.Text, Bold: bold}), view.Union(cell.Box)
			}
		}
	}
	for _, rule := range page.Rules {
		if rule.Y0 < strip.Y1 && rule.Y1 > strip.Y0 && len(picture.Rules) < 200 {
			picture.Rules = append(picture.Rules, flipped(rule.Box))
		}
	}
	picture.View = flipped(Box{view.X0 - 12, strip.Y0, max(view.X1+12, view.X0+page.Width/2), strip.Y1})
	return &Excerpt{Picture: picture}
}

func (d *Document) slideExcerpt(slide *Slide, mark Box) *Excerpt {
	picture := &Picture{Width: d.Deck.Width, Height: d.Deck.Height, View: rounded(Box{0, 0, d.Deck.Width, d.Deck.Height}), Mark: rounded(mark)}
	for _, shape := range slide.Shapes {
		picture.Texts = append(picture.Texts, PictureText{Box: rounded(shape.Box), Text: headOf(shape.Text), Bold: shape.Text == slide.Title, Wraps: true})
	}
	for _, table := range slide.Tables {
		for _, cell := range table.Cells {
			picture.Texts = append(picture.Texts, PictureText{Box: rounded(cell.Box), Text: headOf(cell.Text), Wraps: true})
		}
	}
	return &Excerpt{Picture: picture}
}

func headOf(text string) string { return strings.ToValidUTF8(text[:min(len(text), excerptBytes)], "") }

func (d *Document) passageExcerpt(text string) *Excerpt {
	prose, err := d.Prose()
	first, _, _ := strings.Cut(text, "\n")
	at := strings.Index(prose.String, first)
	if err != nil || first == "" || at < 0 {
		return nil
	}
	end := at + len(first)
	if strings.HasPrefix(prose.String[at:], text) {
		end = at + len(text)
	}
	return &Excerpt{Passage: []string{strings.ToValidUTF8(prose.String[max(0, at-excerptBytes):at], ""), prose.String[at:end], headOf(prose.String[end:])}}
}

type shownRowsKey struct{ sheet string }

// shownRows gives the first rows of a sheet as they are shown, by row index.
func (d *Document) shownRows(name string) (map[int][]string, error) {
	return Memo(d, shownRowsKey{name}, func() (map[int][]string, error) {
		rows := map[int][]string{}
		i := slices.IndexFunc(d.Sheets, func(s *Sheet) bool { return s.Name == name })
		if i < 0 {
			return rows, nil
		}
		for row, err := range d.Sheets[i].Rows() {
			if err != nil || len(rows) == excerptRows {
				return rows, err
			}
			for i := range row.Cells {
				rows[row.Index] = append(rows[row.Index], strings.Clone(headOf(row.Cells[i].Shown())))
			}
		}
		return rows, nil
	})
}

func (d *Document) gridExcerpt(sheet, address string) *Excerpt {
	at, ok := ParseRange(address)
	rows, err := d.shownRows(sheet)
	if !ok || err != nil || rows[at.Row] == nil {
		return nil
	}
	firstCol, lastCol := max(0, at.Col-excerptCells), at.Col+excerptCells
	grid := [][]string{{""}}
	for col := firstCol; col <= lastCol; col++ {
		grid[0] = append(grid[0], ColumnName(col))
	}
	for row := max(0, at.Row-excerptCells); row <= at.Row+excerptCells; row++ {
		line := make([]string, len(grid[0]))
		line[0] = CellName(row, 0)[1:]
		copy(line[1:], rows[row][min(firstCol, len(rows[row])):])
		grid = append(grid, line)
	}
	return &Excerpt{Grid: grid}
}
