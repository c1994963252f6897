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

// drawnShare is how much of a box its curves and slanted lines cover, apart from a rounded border.
func (s *survey) drawnShare(box Box) float64 {
	area, drawn := box.width()*box.height(), 0.0
	for _, c := range s.curves {
		if inside := c.overlap(box); inside < 0.85*area && inside > 0.5*c.width()*c.height() && min(c.width(), c.height()) > 2 && max(c.width(), c.height()) > 14 {
			drawn += inside
		}
	}
	return drawn / max(area, 1)
}

// isDrawing reports whether a frame that is no table is a chart, whose labels must not make one either.
func (s *survey) isDrawing(frame ruling, lines []line) bool {
	box := frame.box()
	return box.height() > 40 && (s.drawnShare(box) > 0.1 || s.hasScale(box) || len(frame.across)+len(frame.down) > 10+2*len(lines))
}

func (s *survey) isFramedTable(g *grid, frame Box) bool {
	c := g.census()
	if len(g.columns) < 2 || c.rows < 2 || c.full < 2 && (c.full == 0 || len(g.columns) < 3 || g.headerRows == 0) || g.isList() || g.headsPages() && g.isContents() {
		return false
	}
	if s.hasScale(frame) || c.full < 3 && !slices.ContainsFunc(g.rows, func(r row) bool { return r.rules != nil }) {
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
	return 4*cut <= c.cells && c.density > 0.2 && g.isLattice(frame)
}

// isLattice reports whether vertical rules end on horizontal ones that run on, as bars do not.
func (g *grid) isLattice(frame Box) bool {
	inner := between(g.down, frame.X0+touching, frame.X1-touching)
	idle := count(inner, func(e edge) bool {
		return !slices.ContainsFunc(g.columns, func(c column) bool { return slices.Contains(c.walls, e) })
	})
	stubs := count(g.across, func(e edge) bool { return e.length() < frame.width()/4 })
	sparse := g.census().density < 0.6
	return !sparse || 2*idle <= len(inner) && 2*stubs <= len(g.across)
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
	if !ruled && (g.isProse() || g.isFormula()) {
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

func (r *run) isChart(g *grid, box Box, c census) bool {
	if slices.ContainsFunc(r.figures, func(f Box) bool { return f.overlap(box) > 0.3*box.width()*box.height() }) {
		return true
	}
	gridLines := count(g.across, func(e edge) bool { return e.length() > box.width()/2 })
	return gridLines > 2*len(g.lines) || r.drawnShare(box) > 0.1 || isScale(g.lines, g.columns[0].from, g.columns[0].to) && c.density < 0.9
}

// hasScale reports whether the numbers of an axis stand at the left of a frame.
func (s *survey) hasScale(frame Box) bool {
	return isScale(s.linesBetween(frame.Y0-5, frame.Y1+5), frame.X0-25, frame.X0+2)
}

// isScale reports whether the numbers that end between two positions count down in even steps, as on an axis.
func isScale(lines []line, from, to float64) bool {
	var ticks []float64
	for i := range lines {
		for _, p := range lines[i].phrases {
			if p.figure && p.X1 > from && p.X1 <= to {
				digits := strings.Map(func(r rune) rune {
					if strings.ContainsRune("0123456789-", r) {
						return r
					}
					return -1
				}, textOf([]phrase{p}))
				if n, err := strconv.ParseFloat(digits, 64); err == nil {
					ticks = append(ticks, n)
				}
			}
		}
	}
	even := 0
	for i := 2; i < len(ticks); i++ {
		if step := ticks[i-2] - ticks[i-1]; step > 0 && ticks[i-1]-ticks[i] == step {
			even++
		}
	}
	return even >= 2 && 3*even >= len(ticks) && (ticks[0]-ticks[1] > 1 || ticks[0] < 1900)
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

// isProse reports whether running text fills the lines, in more than one column.
func (g *grid) isProse() bool {
	running := count(g.lines, func(l line) bool {
		long := count(l.phrases, func(p phrase) bool { return len(p.words) > 4 })
		return long > 1 && slices.ContainsFunc(l.phrases, func(p phrase) bool { return len(p.words) > 4 && startsLower(p.first()) })
	})
	return 3*running > len(g.lines) && !g.lines[0].bold() && !slices.Contains(g.figures[len(g.figures)-1:], true)
}

// isFormula reports whether the gaps are those of displayed mathematics.
func (g *grid) isFormula() bool {
	signs := g.countWords(func(w *Word) bool {
		return strings.ContainsFunc(w.Text, func(r rune) bool {
			return r == '=' || r == '{' || r == '}' || r == unicode.ReplacementChar || r > 0x2200 && !strings.ContainsRune("−≤≥∗", r) && unicode.In(r, unicode.Sm, unicode.Co)
		})
	})
	return signs > len(g.lines) && g.census().figures < signs
}
