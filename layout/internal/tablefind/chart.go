package tablefind

import (
	"slices"
	"strconv"
	"strings"
)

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
	busy := len(frame.across)+len(frame.down) > 10+2*len(lines)
	return box.height() > 40 && (busy || s.drawnShare(box) > 0.1 || s.hasScale(box) || isDiagram(frame) || hasBars(frame, box, 4))
}

func (r *run) isChart(g *grid, box Box, c census) bool {
	if slices.ContainsFunc(r.figures, func(f Box) bool { return f.overlap(box) > 0.3*box.width()*box.height() }) {
		return true
	}
	gridLines := count(g.across, func(e edge) bool { return e.length() > box.width()/2 })
	axis := c.density < 0.9 && isScale(g.lines, g.columns[0].from, g.columns[0].to)
	return axis || gridLines > 2*len(g.lines) || hasBars(g.ruling, box, 2*len(g.columns)+1) || r.drawnShare(box) > 0.1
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

// shortLines counts the positions at which edges lie, and those at which they run along little of a length.
func shortLines(edges []edge, length float64) (short, all int) {
	for start, end := 0, 0; start < len(edges); start = end {
		total := 0.0
		for end = start; end < len(edges) && edges[end].at-edges[start].at <= sameEdge; end++ {
			total += edges[end].length()
		}
		if all++; total < 0.35*length {
			short++
		}
	}
	return short, all
}

// hasBars reports whether many edges each stand alone, as the ends of bars do. A table's line up.
func hasBars(r ruling, box Box, least int) bool {
	shortDown, down := shortLines(r.down, box.height())
	shortAcross, across := shortLines(r.across, box.width())
	return shortDown >= least && 5*shortDown > 2*down || shortAcross >= least && 5*shortAcross > 2*across && down > 2
}

// isRagged reports whether a frame holds bars with their values, or little at all.
func (g *grid) isRagged(c census) bool {
	words := 0
	for _, r := range g.rows {
		words += count(r.blocks, func(b *block) bool { return !b.isFigure() })
	}
	if words == 0 {
		return c.density < 0.9 || hasBars(g.ruling, g.box(), 2)
	}
	return (c.density < 0.45 || 3*words < c.cells && g.headerRows == 0) && hasBars(g.ruling, g.box(), 4)
}

// isDiagram reports whether a frame is boxes joined by lines, so that no rule runs along it.
func isDiagram(r ruling) bool {
	box := r.box()
	return len(r.across) > 5 && !slices.ContainsFunc(r.across, func(e edge) bool { return e.length() > 0.45*box.width() }) &&
		!slices.ContainsFunc(r.down, func(e edge) bool { return e.length() > 0.6*box.height() })
}
