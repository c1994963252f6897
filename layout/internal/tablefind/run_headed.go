package tablefind

import "strings"

// takeHeader takes the further lines of a header. The lowest with the most headings gives the lanes.
func (r *run) takeHeader(least int) {
	for i := r.first + 1; i < len(r.lines); i++ {
		l := &r.lines[i]
		under := l.chunks > len(r.lanes) && !l.hasData() && r.pitch(i-1, i) < 2.4
		if i-r.first >= least && !under && r.pitch(i-1, i) > 0.8 {
			return
		}
		if r.last = i; l.chunks > len(r.lanes) {
			r.lanes = lanesOf(l, i)
		} else {
			r.lanes = r.lanes.with(l, i)
		}
	}
}

// takeWrappedHeadings takes the lines above the header that are the first lines of its cells.
func (r *run) takeWrappedHeadings() {
	for i := r.first - 1; i >= 0 && !r.taken[i]; i-- {
		l, below, pitch := &r.lines[i], &r.lines[i+1], r.pitch(i, i+1)
		f := r.lanes.fit(l)
		if f.crossing+f.outside > 0 || l.hasData() || l.bold() != below.bold() || len(between(r.across, l.middle(), below.middle())) > 0 ||
			pitch > 1.35 || pitch > 0.8 && l.X0 < r.lanes[0].to && l.chunks == 1 || isNote(l) {
			return
		}
		r.first = i
	}
}

// remarks reports whether a line across the gutters belongs to the item above it: it is close, and starts in a later column.
func (r *run) remarks(i int) bool {
	l := &r.lines[i]
	return i == r.last+1 && r.last > r.first && l.chunks == 1 && l.X0 > r.lanes[0].to && r.pitch(i-1, i) < closeLine && !l.bold() && !r.ruledAbove(i)
}

// isAmongRemarks reports whether a line is one of several under an item, and so no note on the whole table.
func (r *run) isAmongRemarks(i int) bool {
	if !r.headed || r.lines[i].chunks > 1 || r.ruledAbove(i) || r.pitch(i-1, i) >= closeLine {
		return false
	}
	return r.closed || r.lines[i-1].chunks == 1 || r.lines[i].X0 > r.lanes[0].to
}

// isNote reports whether a line reads as a remark and not as a name.
func isNote(l *line) bool {
	p := &l.phrases[0]
	return strings.HasSuffix(p.first(), ":") || len(p.words) > 3 && strings.HasSuffix(p.last(), ".")
}
