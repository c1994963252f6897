package tablefind

import (
	"math"
	"slices"
)

// ownRules gives the rules at and between the lines of a run that are longer than a column.
func (r *run) ownRules() []edge {
	top, bottom := &r.lines[r.first], &r.lines[r.last]
	return slices.DeleteFunc(slices.Clone(between(r.across, top.Y0-top.size, bottom.Y1+1.5*bottom.size)), func(e edge) bool {
		return count(r.lanes, func(l lane) bool { return shared(e.from, e.to, l.from, l.to) > 0.7*(l.to-l.from) }) < 2
	})
}

// enclose widens a run to the rules that are as wide as its own, where what lies between fits its columns.
func (r *run) enclose() {
	own := r.ownRules()
	if len(own) == 0 {
		return
	}
	widest := slices.MaxFunc(own, func(a, b edge) int { return int(a.length() - b.length()) })
	if cover([]edge{widest}, r.left(), r.right()) < 0.9 {
		return
	}
	isLike := func(e edge) bool {
		return math.Abs(e.from-widest.from) < touching && math.Abs(e.to-widest.to) < touching
	}
	ruleBetween := func(top, bottom float64) bool { return slices.ContainsFunc(between(r.across, top, bottom), isLike) }
	belongs := func(i int) bool {
		l := &r.lines[i]
		return !r.taken[i] && !isCaption(l.phrases[0].words) && l.X0 > widest.from-touching && l.X1 < widest.to+touching &&
			(r.lanes.fit(l).crossing == 0 || r.isSpanner(l) || l.chunks > 2)
	}
	// A run that already starts with a header under a rule is whole.
	headed := func() bool {
		top := &r.lines[r.first]
		return !top.hasData() && top.chunks > 1 && ruleBetween(top.Y0-1.5*top.size, top.middle()) && ruleBetween(top.middle(), r.lines[r.last].middle())
	}
	for i := r.first - 1; !r.headed && !headed() && i >= 0 && r.first-i < mostHeaderLines/2 && belongs(i) && r.pitch(i, i+1) < nextRow; i-- {
		l := &r.lines[i]
		if ruleBetween(l.Y0-1.2*l.size, l.middle()) || i+1 == r.first && r.isSpanner(l) && ruleBetween(l.middle(), r.lines[i+1].middle()) && r.lines[i+1].hasData() {
			r.first = i
		}
	}
	for i := r.last + 1; i < len(r.lines) && i-r.last < 2*mostHeaderLines && belongs(i) && r.pitch(i-1, i) < nextRow; i++ {
		l := &r.lines[i]
		if i == r.last+1 && r.last > r.first+2 && ruleBetween(r.lines[i-1].middle(), l.middle()) {
			return
		}
		if r.ruledBelow(i) && ruleBetween(l.middle(), l.base+1.6*l.size) {
			r.last = i
		}
	}
}

// isOutsideRules reports whether a lane of words stands clear of the rules that the others share.
func (r *run) isOutsideRules(lane int) bool {
	own, l := r.ownRules(), r.lanes[lane]
	texts := r.inLane(lane)
	return len(own) > 1 && !slices.ContainsFunc(own, func(e edge) bool { return shared(e.from, e.to, l.from, l.to) > 0 }) &&
		2*count(texts, func(p *phrase) bool { return p != nil && len(p.words) > 3 && startsLower(p.first()) }) >= count(texts, func(p *phrase) bool { return p != nil })
}
