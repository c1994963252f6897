package jsregex

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2/syntax"
)

// A literal lists the bytes allowed at each of its positions, so that [Ll]aw and /law/i are literals too.
type literal []string

const (
	longestLiteral = 8
	mostLiterals   = 48
	largestClass   = 26
)

// A requirement says that every match holds one of the literals, after what the nodes in before match.
type requirement struct {
	literals []literal
	before   []*node
}

// required gives the cheapest requirement of a sequence, or nil.
func required(sequence []*node) *requirement {
	var best *requirement
	least := math.Inf(1)
	consider := func(i int, r *requirement) {
		if r == nil || !usable(r.literals) {
			return
		}
		r.before = slices.Concat(sequence[:i], r.before)
		if cost := r.cost(); cost < least {
			best, least = r, cost
		}
	}
	for i, n := range sequence {
		consider(i, &requirement{literals: prefixes(nil, sequence[i:])})
		switch {
		case n.T == syntax.NtAlternate:
			consider(i, requiredOfAll(n.Children))
		case isLoop(n) && n.M > 0:
			consider(i, required(flatten(n.Children[0])))
		}
	}
	return best
}

// usable reports whether literals are few, and long or rare, enough to be worth a scan.
func usable(literals []literal) bool {
	return len(literals) > 0 && len(literals) <= mostLiterals && (width(literals) >= sampled || hitRate(literals) < 0.025)
}

// otherLiterals gives a scanner for each of the first few words of a sequence, if it has several.
func otherLiterals(sequence []*node) []*scanner {
	var scanners []*scanner
	for i := range sequence {
		startsWord := i == 0 || width(prefixes(nil, sequence[i-1:i])) == 0
		if literals := prefixes(nil, sequence[i:]); startsWord && usable(literals) && width(prefixes(nil, sequence[i:i+1])) > 0 && len(scanners) < 4 {
			scanners = append(scanners, newScanner(literals))
		}
	}
	if len(scanners) < 2 {
		return nil
	}
	return scanners
}

func requiredOfAll(branches []*node) *requirement {
	either := &node{T: syntax.NtAlternate}
	all := &requirement{before: []*node{either}}
	for _, branch := range branches {
		r := required(flatten(branch))
		if r == nil {
			return nil
		}
		all.literals = append(all.literals, r.literals...)
		either.Children = append(either.Children, &node{T: syntax.NtConcatenate, Children: r.before})
	}
	return all
}

// prefixes extends start by each way in which the sequence can begin.
func prefixes(start literal, sequence []*node) []literal {
	start = slices.Clip(start)
	for i, n := range sequence {
		least, most, single := repeats(n)
		switch {
		case len(start) >= longestLiteral:
			return []literal{start}
		case isAssertion(n), isLook(n):
		case n.T == syntax.NtMulti && !slices.Contains(n.Str, utf8.RuneError):
			for _, b := range []byte(string(n.Str)) {
				start = append(start, string([]byte{b}))
			}
		case single && asciiClass(n) != "":
			start = append(start, slices.Repeat([]string{asciiClass(n)}, min(least, longestLiteral))...)
			if least != most {
				return []literal{start}
			}
		case n.T == syntax.NtAlternate:
			return branchPrefixes(start, n.Children, sequence[i+1:])
		default:
			return []literal{start}
		}
	}
	return []literal{start}
}

func branchPrefixes(start literal, branches, rest []*node) []literal {
	// Only the rest up to the next choice is followed, since choices in a row would multiply.
	if i := slices.IndexFunc(rest, func(n *node) bool { return n.T == syntax.NtAlternate }); i >= 0 {
		rest = rest[:i]
	}
	var all []literal
	for _, branch := range branches {
		if all = append(all, prefixes(start, slices.Concat(flatten(branch), rest))...); len(all) > mostLiterals {
			return []literal{start}
		}
	}
	return all
}

// asciiClass lists the characters of a small class that is all ASCII, or gives "".
func asciiClass(n *node) string {
	var class []rune
	switch {
	case n.IsOneFamily():
		class = []rune{n.Ch}
	case n.IsSetFamily() && !n.Set.IsNegated():
		class = n.Set.GetSetChars(largestClass)
	}
	if len(class) == 0 || slices.Max(class) >= utf8.RuneSelf {
		return ""
	}
	return string(class)
}

// width is the number of positions that all the literals have.
func width(literals []literal) int {
	shortest := longestLiteral
	for _, l := range literals {
		shortest = min(shortest, len(l))
	}
	return shortest
}

// hitRate estimates the hits for each byte of prose.
func hitRate(literals []literal) float64 {
	positions := width(literals)
	hits := 0.0
	for _, l := range literals {
		chance := 1.0
		for _, class := range l[:positions] {
			chance *= commonness(class)
		}
		hits += chance
	}
	return hits
}

// cost estimates the work for each byte of prose: the scan, and the attempts that each hit causes.
func (r *requirement) cost() float64 {
	lead := boundOf(r.before, unbounded)
	attempts := float64(lead.count)
	switch {
	case !lead.stops['e'] && !lead.stops['.'] && !lead.stops['\n']:
		attempts += 1e5
	case !lead.stops['e']:
		attempts = 100 * (attempts + 1)
	}
	return 1/float64(max(1, width(r.literals)-sampled+1)) + hitRate(r.literals)*(2000+50*attempts)
}

// commonness is roughly the chance that a letter of a word is in the class.
func commonness(class string) float64 {
	chance := 0.0
	for _, c := range class {
		switch {
		case strings.ContainsRune(" etaoinsrh", c):
			chance += 0.2
		case 'a' <= c && c <= 'z':
			chance += 0.08
		default:
			chance += 0.01
		}
	}
	return min(chance, 1)
}
