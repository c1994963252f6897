package tablefind

import (
	"math"
	"slices"
)

// A lane is a column of a run that is still growing.
type lane struct {
	from, to float64
	lines    uint64 // a bit for each line that has text in it, by its number modulo 64
}

// lanes run left to right.
type lanes []lane

func lanesOf(l *line, number int) (ls lanes) {
	for i, p := range l.phrases {
		if i > 0 && !isSureGutter(&l.phrases[i-1], &p, l.chunks) {
			ls[len(ls)-1].to = p.X1
		} else {
			ls = append(ls, lane{p.X0, p.X1, 1 << (number % 64)})
		}
	}
	return ls
}

func (g *grid) lanes() lanes {
	ls := make(lanes, len(g.columns))
	for i, c := range g.columns {
		ls[i] = lane{c.from, c.to, math.MaxUint64}
	}
	return ls
}

// isSureGutter tells a gap between columns from a double space, with only one line to go by.
func isSureGutter(left, right *phrase, chunks int) bool {
	if left.figure && right.figure {
		return chunks > 1
	}
	return right.parted == byGap && (chunks == 2 || left.figure || right.figure || right.X0-left.X1 > 1.25*right.height())
}

// under gives the lanes from first up to end that a box overlaps.
func (ls lanes) under(b Box) (first, end int) {
	for first < len(ls) && ls[first].to <= b.X0+0.5 {
		first++
	}
	for end = first; end < len(ls) && ls[end].from < b.X1-0.5; {
		end++
	}
	return first, end
}

// distinct reports whether one line has text in two of the lanes. Otherwise they may be
// one column, such as a centred heading and the short values to its left.
func (ls lanes) distinct() bool {
	var seen uint64
	for _, l := range ls {
		if seen&l.lines != 0 {
			return true
		}
		seen |= l.lines
	}
	return false
}

// A fit says how a line lies in lanes.
type fit struct {
	used     int // lanes that hold a phrase of their own
	crossing int // phrases that lie across a gutter
	outside  int // phrases in no lane
}

func (ls lanes) fit(l *line) (f fit) {
	last := -1
	for i := range l.phrases {
		switch first, end := ls.under(l.phrases[i].Box); {
		case ls[first:end].distinct():
			f.crossing++
		case end == first:
			f.outside++
		case first != last:
			f.used, last = f.used+1, first
		}
	}
	return f
}

// isRow reports whether a line has several cells of the table.
func (f fit) isRow(l *line) bool {
	return l.chunks > 1 && f.used >= max(1, 2*f.crossing) && f.used+f.outside > 1 || f.used > 2 && f.crossing == 0
}

// with widens the lanes over a line's text.
func (ls lanes) with(l *line, number int) lanes {
	for i := range l.phrases {
		p := &l.phrases[i]
		first, end := ls.under(p.Box)
		if ls[first:end].distinct() || end == first && p.parted != byGap {
			continue
		}
		joined := lane{p.X0, p.X1, 1 << (number % 64)}
		for _, old := range ls[first:end] {
			joined = lane{min(joined.from, old.from), max(joined.to, old.to), joined.lines | old.lines}
		}
		ls = slices.Replace(ls, first, end, joined)
	}
	return ls
}
