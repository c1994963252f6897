package probe

import (
	"strings"

	"github.com/ocw-doc/ocw-doc/engine/tie"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// A Row is the text of a row's cells, joined by " | ".
type Row struct {
	Where
	Text string `json:"text"`
}

// A Header is a row that probably heads a table.
type Header struct {
	Row
	Selector string `json:"selector"`
	Hint     string `json:"hint,omitempty"`
}

// A line is the cells of a row that are not empty.
type line struct {
	Where
	index   int // in its grid, where a step of more than one is a gap
	cells   []string
	figures bool
	merges  bool // a merged range starts on it
	marked  bool // the file says that it is a header
}

func (l *line) add(cell layout.SheetCell) {
	if text := value.Collapse(cell.Shown()); text != "" {
		l.cells, l.figures = append(l.cells, text), l.figures || cell.IsFigure()
	}
}

func (l *line) row() Row { return Row{l.Where, shorten(strings.Join(l.cells, " | "))} }

func (l *line) header() Header {
	header := Header{Row: l.row(), Selector: "^" + tie.Escape(l.cells[0])}
	if l.merges {
		header.Hint = `it has merged cells; try "headerRows": 2`
	}
	return header
}

// A headerSearch is given rows from the top. A header has no figure, and a row with figures follows soon.
type headerSearch struct {
	reach   int  // how many rows later that may be
	oneEach bool // an unbroken stretch of rows has only one header, or two if the first has merges
	found   []Header

	waiting []line
	last    *line // the latest header of this stretch
	next    int
}

func (s *headerSearch) add(l line) {
	if len(l.cells) == 0 {
		return
	}
	if s.waiting = append(s.waiting, l); len(s.waiting) > s.reach {
		s.decide()
	}
}

// end finishes a page or a grid.
func (s *headerSearch) end() {
	for len(s.waiting) > 0 {
		s.decide()
	}
	s.last = nil
}

func (s *headerSearch) decide() {
	l := s.waiting[0]
	if s.waiting = s.waiting[1:]; l.index != s.next {
		s.last = nil
	}
	s.next = l.index + 1
	heads := false
	for _, later := range s.waiting {
		heads = heads || len(later.cells) > 1 && (l.marked || later.figures && !l.figures)
	}
	free := !s.oneEach || s.last == nil || s.last.merges && l.index == s.last.index+1
	if heads && free && len(l.cells) > 1 && len(s.found) < mostListed {
		s.found, s.last = append(s.found, l.header()), &l
	}
}

func newGridSearch() *headerSearch { return &headerSearch{reach: 3, oneEach: true, found: []Header{}} }

// addTable searches a table that the file has. Its first row counts as a header even above rows of words.
func (s *headerSearch) addTable(table *layout.Table, where Where) {
	before := len(s.found)
	for _, marked := range []bool{false, true} {
		l := line{Where: where, marked: marked}
		for _, cell := range table.Cells {
			if cell.Row != l.index {
				s.add(l)
				l = line{Where: where, index: cell.Row}
			}
			l.add(layout.TextCell(cell.Text))
			l.merges = l.merges || cell.RowEnd > cell.Row || cell.ColEnd > cell.Col
		}
		s.add(l)
		if s.end(); len(s.found) > before {
			return
		}
	}
}
