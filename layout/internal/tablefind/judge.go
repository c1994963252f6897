package tablefind

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A census is what a grid's cells hold.
type census struct {
	rows, full int // rows with any text, and with text in several cells
	cells      int
	figures    int     // cells past the first column
	long       int     // cells that hold a sentence or more
	density    float64 // the share of the grid that cells cover
}

func (g *grid) census() (c census) {
	covered := 0
	for _, r := range g.rows {
		c.rows += min(1, len(r.blocks))
		if len(r.blocks) > 1 {
			c.full++
		}
		for _, b := range r.blocks {
			c.cells++
			covered += (b.rowEnd - b.row + 1) * (b.colEnd - b.col + 1)
			if b.col > 0 && b.isFigure() {
				c.figures++
			}
			if b.wordCount() > 12 {
				c.long++
			}
		}
	}
	c.density = float64(covered) / float64(len(g.rows)*len(g.columns))
	return c
}

func (s *survey) isFramedTable(g *grid, frame Box) bool {
	c := g.census()
	if len(g.columns) < 2 || c.rows < 2 || c.full < 2 && (c.full == 0 || len(g.columns) < 3 || g.headerRows == 0) || g.isList() || g.headsPages() && g.isContents() {
		return false
	}
	if g.isProse(true) && 15*count(g.rows, func(r row) bool { return r.rules != nil }) < len(g.lines) {
		return false // the rules between the columns of a page
	}
	if s.hasScale(frame) || isDiagram(g.ruling) || c.full < 3 && !slices.ContainsFunc(g.rows, func(r row) bool { return r.rules != nil }) {
		return false
	}
	if drawn := s.drawnShare(frame); drawn > 0.1 && c.density < 0.8 || drawn > 0.4 {
		return false
	}
	// A chart's grid and bars leave far more boxes than it has labels, and run through those.
	cut := 0
	for i := range g.lines {
		cut += count(g.lines[i].phrases, func(p phrase) bool {
			return stands(g.down, p.X0+3, p.X1-3, p.middle()) || stands(g.across, p.middle()-1, p.middle()+1, p.centreX())
		})
	}
	return 4*cut <= c.cells && c.density > 0.2 && !g.isRagged(c)
}

// table gives the grid of a run, or nil when the run is something else.
func (r *run) table() *grid {
	lines := r.lines[r.first : r.last+1]
	if count(lines, func(l line) bool {
		return l.chunks > 2 || l.chunks == 2 && (l.hasData() || !IsMarker(l.phrases[0].first()))
	}) < 2 {
		return nil
	}
	g := r.region().grid()
	c, box := g.census(), boxOf(lines)
	if len(g.columns) < 2 || c.full < 2 || c.density < 0.4 || g.isList() || g.isContents() || g.isForm() || r.isChart(g, box, c) {
		return nil
	}
	ruled := g.headerRows > 0 && g.headerRows < len(g.rows) && g.closedColumns(g.rows[g.headerRows].rules) == len(g.columns)
	headed := ruled || g.headerRows > 0 && lines[0].bold() && !lines[len(lines)-1].bold()
	numeric := slices.Contains(g.figures[1:], true) && c.figures >= max(2, c.full/2)
	if g.isProse(ruled || lines[0].bold()) || !ruled && g.isFormula() {
		return nil
	}
	var ok bool
	switch {
	case numeric && len(g.columns) > 2:
		ok = c.full > 2 || g.headerRows > 0 && c.density > 0.9
	case numeric:
		ok = c.full > 2 && 2*c.full > c.rows
	case len(g.columns) > 2:
		ok = c.full > 2 && c.density > 0.7 && (headed || c.full > 3 && 4*c.long < c.cells)
	default:
		ok = c.full > 2 && headed && 3*c.full > 2*c.rows
	}
	if !ok {
		return nil
	}
	return g
}

// isList reports whether nearly every row is one text after its number or bullet.
func (g *grid) isList() bool {
	items, others := 0, 0
	for _, r := range g.rows {
		if len(r.blocks) < 2 {
			continue
		}
		last := len(r.blocks) - 1
		if (!r.blocks[last].isFigure() || r.blocks[0].entries[0].first() == "o") && !slices.ContainsFunc(r.blocks[:last], func(b *block) bool { return !b.isMarker() }) {
			items++
		} else {
			others++
		}
	}
	return items > others && (!g.framed || others == 0 && len(g.across) < 3)
}

// isMarker knows "(a)", and also "Section 4.2".
func (b *block) isMarker() bool {
	e := &b.entries[0]
	return len(e.words) <= 2 && IsMarker(e.last()) && (len(e.words) == 1 || strings.Contains(e.last(), "."))
}

// isContents reports whether the last column is page numbers, which never fall, after titles.
func (g *grid) isContents() bool {
	pages, falls, previous, titles := 0, 0, 0, 0
	for _, r := range g.rows {
		if len(r.blocks) < 2 {
			continue
		}
		last := r.blocks[len(r.blocks)-1]
		if page, err := strconv.Atoi(last.text()); err == nil && page < 1500 {
			if pages++; page < previous {
				falls++
			}
			previous = page
			if !r.blocks[len(r.blocks)-2].isFigure() && len(r.blocks) <= 4 {
				titles++
			}
		}
	}
	headed := g.headerRows > 0 && len(g.rows[g.headerRows-1].blocks) == len(g.columns) && !g.rows[g.headerRows-1].blocks[len(g.columns)-1].isFigure() && !g.headsPages()
	return !headed && pages >= 3 && 3*pages >= 2*g.census().full && 8*falls <= pages && 5*titles >= 4*pages
}

func (g *grid) headsPages() bool {
	return strings.EqualFold(g.lines[0].phrases[len(g.lines[0].phrases)-1].last(), "page")
}

// isForm reports whether the cells are labels with their values or blanks, as in a signature block.
func (g *grid) isForm() bool {
	labelled, rows := 0, 0
	for _, r := range g.rows {
		if len(r.blocks) < 2 {
			continue
		}
		rows++
		if slices.ContainsFunc(r.blocks, func(b *block) bool {
			return slices.ContainsFunc(b.entries[0].words[:min(4, len(b.entries[0].words))], func(w Word) bool {
				label, _, found := strings.Cut(w.Text, ":")
				return found && !strings.ContainsAny(label, "0123456789") && !strings.Contains(w.Text, "://") || strings.HasPrefix(w.Text, "___")
			})
		}) {
			labelled++
		}
	}
	signed := g.countWords(func(w *Word) bool { return strings.HasPrefix(w.Text, "/s/") }) > 0
	return 2*labelled >= rows || signed && len(g.columns) <= 4
}

func (g *grid) countWords(test func(*Word) bool) (n int) {
	for i := range g.lines {
		for _, p := range g.lines[i].phrases {
			for j := range p.words {
				if test(&p.words[j]) {
					n++
				}
			}
		}
	}
	return n
}

// proseColumns marks the columns in which most lines are long and start in mid-sentence.
func (g *grid) proseColumns() []bool {
	balance := make([]int, len(g.columns))
	for _, r := range g.rows {
		for _, b := range r.blocks {
			running := count(b.entries, func(e entry) bool { return len(e.words) > 3 && startsLower(e.first()) })
			balance[b.col] += 9*running - 4*len(b.entries)
		}
	}
	prose := make([]bool, len(balance))
	for col, n := range balance {
		prose[col] = n > 0
	}
	return prose
}

// isProse reports whether several columns are running text. Under a header, even the first must be, where a table has its names.
func (g *grid) isProse(headed bool) bool {
	prose := g.proseColumns()
	return count(prose, func(is bool) bool { return is }) > 1 && (prose[0] || !headed) && !g.figures[len(prose)-1]
}

// isFormula reports whether the gaps are those of displayed mathematics.
func (g *grid) isFormula() bool {
	signs := g.countWords(func(w *Word) bool {
		return w.Text == "(" || w.Text == ")" || strings.ContainsFunc(w.Text, func(r rune) bool {
			operator := r > 0x2200 && !strings.ContainsRune("−≤≥∗", r) && unicode.In(r, unicode.Sm, unicode.Co)
			return operator || r == '=' || r == '{' || r == '}' || r == unicode.ReplacementChar
		})
	})
	return 3*signs > 2*len(g.lines) && g.census().figures < 2*signs
}
