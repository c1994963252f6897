package jsregex

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2/syntax"
)

// A reach bounds how much text some nodes can cover, even with unbounded repeats such as \s+ or [^.]*.
// The stops are the ASCII characters that no such repeat takes, and the nodes cover at most count of them.
type reach struct {
	stops [256]bool
	count int
}

const unbounded = math.MaxInt32

func reachOf(nodes []*node) reach {
	var r reach
	for c := range utf8.RuneSelf {
		r.stops[c] = true
	}
	for _, n := range nodes {
		r.free(n, false)
	}
	for _, n := range nodes {
		r.count = min(r.count+r.stopsIn(n), unbounded)
	}
	return r
}

// takes reports whether a leaf can consume the character. A backreference can consume any.
func takes(n *node, c rune) bool {
	switch {
	case n.IsSetFamily():
		return n.Set.CharIn(c)
	case n.IsOneFamily():
		return c == n.Ch
	case n.IsNotoneFamily():
		return c != n.Ch
	case n.T == syntax.NtMulti:
		return slices.Contains(n.Str, c)
	}
	return !isAssertion(n)
}

// free takes from the stops what n can consume without bound.
func (r *reach) free(n *node, repeated bool) {
	for _, child := range n.Children {
		r.free(child, repeated || isLoop(n) && n.N == unbounded)
	}
	_, most, single := repeats(n)
	bounded := !repeated && (single && most != unbounded || n.T == syntax.NtMulti)
	if len(n.Children) == 0 && !bounded {
		for c := range rune(utf8.RuneSelf) {
			r.stops[c] = r.stops[c] && !takes(n, c)
		}
	}
}

// stopsIn gives the most stops that n can cover.
func (r *reach) stopsIn(n *node) int {
	total := 0
	for _, child := range n.Children {
		if n.T == syntax.NtAlternate {
			total = max(total, r.stopsIn(child))
		} else {
			total = min(total+r.stopsIn(child), unbounded)
		}
	}
	if isLoop(n) {
		return min(total*n.N, unbounded)
	}
	if _, most, single := repeats(n); single {
		for c := range rune(utf8.RuneSelf) {
			if r.stops[c] && takes(n, c) {
				return most
			}
		}
	}
	for _, c := range n.Str {
		if c < utf8.RuneSelf && r.stops[c] {
			total++
		}
	}
	return total
}

// margin is the stops that are added to a reach, so that \b, ^ and $ never meet a window's edge.
const margin = 2

// forward gives an offset beyond all that the nodes can cover from at.
func (r *reach) forward(text string, at int) int {
	for left := r.count + margin; at < len(text) && left > 0; at++ {
		if r.stops[text[at]] {
			left--
		}
	}
	return at
}

// backward gives an offset before all that the nodes can cover up to at.
func (r *reach) backward(text string, at int) int {
	for left := r.count + margin; at > 0 && left > 0; at-- {
		if r.stops[text[at-1]] {
			left--
		}
	}
	return at
}

func characterStart(text string, at int) int {
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}
