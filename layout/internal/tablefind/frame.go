package tablefind

import (
	"cmp"
	"slices"
)

// frames gives the sets of edges that touch one another, smallest first.
func (r ruling) frames() []ruling {
	parent := make([]int, len(r.across)+len(r.down))
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for j, v := range r.down {
		first, _ := slices.BinarySearchFunc(r.across, v.from-touching, func(e edge, y float64) int { return cmp.Compare(e.at, y) })
		for i := first; i < len(r.across) && r.across[i].at <= v.to+touching; i++ {
			if h := r.across[i]; h.from-touching <= v.at && v.at <= h.to+touching {
				parent[root(i)] = root(len(r.across) + j)
			}
		}
	}
	sets := make([]ruling, len(parent))
	for i, h := range r.across {
		sets[root(i)].across = append(sets[root(i)].across, h)
	}
	for j, v := range r.down {
		set := &sets[root(len(r.across)+j)]
		set.down = append(set.down, v)
	}
	sets = slices.DeleteFunc(sets, func(s ruling) bool { return len(s.across) == 0 || len(s.down) == 0 })
	slices.SortStableFunc(sets, func(a, b ruling) int {
		boxA, boxB := a.box(), b.box()
		return cmp.Compare(boxA.width()*boxA.height(), boxB.width()*boxB.height())
	})
	return sets
}

// takeFrames moves the text of each frame that is a table out of the loose lines.
func (s *survey) takeFrames() {
	if len(s.down) == 0 {
		return
	}
	for _, frame := range s.frames() {
		box := frame.box()
		inner := between(frame.down, box.X0+2*touching, box.X1-2*touching)
		if box.height() < 14 || len(inner) == 0 && len(frame.across) < 4 {
			continue
		}
		inside := func(p *phrase) bool { return box.holds(p.centreX(), p.middle()) }
		lines, _ := divide(s.linesBetween(box.Y0, box.Y1), inside)
		frame.across = s.within(Box{box.X0, box.Y0 - 1, box.X1, box.Y1 + 1}).across
		r := region{ruling: frame, lines: withoutCaptions(lines, frame, inner), framed: true}
		var g *grid
		if len(r.lines) > 1 {
			g = r.grid()
		}
		switch {
		case g != nil && s.isFramedTable(g, box):
			text := boxOf(r.lines)
			_, s.loose = divide(s.loose, func(p *phrase) bool { return inside(p) && text.holds(p.centreX(), p.middle()) })
			s.framed = append(s.framed, g)
		case s.isDrawing(frame, lines):
			s.figures = append(s.figures, box)
		}
	}
}

func (s *survey) linesBetween(top, bottom float64) []line {
	search := func(y float64) int {
		i, _ := slices.BinarySearchFunc(s.loose, y, func(l line, y float64) int { return cmp.Compare(l.middle(), y) })
		return i
	}
	return s.loose[search(top-5):search(bottom+5)]
}

// withoutCaptions drops the title and the notes that a frame holds above and below its columns.
func withoutCaptions(lines []line, frame ruling, inner []edge) []line {
	if len(lines) == 0 {
		return nil
	}
	text := boxOf(lines)
	plain := func(band []line) bool {
		return !slices.ContainsFunc(band, func(l line) bool {
			return l.chunks > 1 && !IsMarker(l.phrases[0].first()) && !isCaption(l.phrases[0].words) || stands(inner, text.X0+1, text.X1-1, l.middle())
		})
	}
	var bands [][]line
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || frame.ruledOff(&lines[i-1], &lines[i], text.X0, text.X1) {
			bands, start = append(bands, lines[start:i]), i
		}
	}
	for ; len(bands) > 1 && plain(bands[0]); bands = bands[1:] {
		lines = lines[len(bands[0]):]
	}
	for ; len(bands) > 1 && plain(bands[len(bands)-1]); bands = bands[:len(bands)-1] {
		lines = lines[:len(lines)-len(bands[len(bands)-1])]
	}
	return lines
}
