package jsregex

import (
	"slices"

	"github.com/dlclark/regexp2/v2/syntax"
)

type node = syntax.RegexNode

// A plan says where in a long text a pattern can match, and how much text an attempt can look at.
type plan struct {
	atStart  bool       // the pattern begins with ^
	literals *scanner   // nil when no literal is required
	needed   *scanner   // a literal that every match holds, wherever it starts
	before   bool       // the literal is in a lookbehind that the pattern begins with
	others   []*scanner // further literals that every match holds
	lead     reach      // from the start of a match to its literal
	behind   reach      // what lookbehinds see before the start
	ahead    reach      // what an attempt sees after the start
}

func newPlan(pattern string, options syntax.ParseOptions) *plan {
	tree, err := syntax.Parse(pattern, options)
	if err != nil {
		return &plan{}
	}
	sequence := flatten(tree.Root)
	p := &plan{
		atStart: len(sequence) > 0 && sequence[0].T == syntax.NtBeginning,
		behind:  reachOf(lookbehinds(tree.Root)),
		ahead:   reachOf(sequence),
	}
	best := required(sequence)
	if best != nil {
		p.needed = newScanner(best.literals)
	}
	if best != nil && !p.atStart {
		p.literals, p.lead, p.others = p.needed, reachOf(best.before), otherLiterals(sequence)
	} else if len(sequence) > 0 && sequence[0].T == syntax.NtPosLook && sequence[0].Options&syntax.RightToLeft != 0 {
		if best := required(flatten(forwards(sequence[0].Children[0]))); best != nil {
			p.literals, p.before = newScanner(best.literals), true
		}
	}
	return p
}

// forwards copies a part of a lookbehind, whose sequences are stored from right to left.
func forwards(n *node) *node {
	copied := *n
	copied.Children = nil
	for _, child := range n.Children {
		copied.Children = append(copied.Children, forwards(child))
	}
	if n.T == syntax.NtConcatenate {
		slices.Reverse(copied.Children)
	}
	return &copied
}

// mayMatch reports whether a window holds the other literals, without which an attempt can be slow to fail.
func (p *plan) mayMatch(text string, w window) bool {
	return !slices.ContainsFunc(p.others, func(s *scanner) bool { return s.index(text[:w.end], w.first) < 0 })
}

// next gives the window that holds the earliest possible start at or after from.
func (p *plan) next(text string, from int) (window, bool) {
	if p.atStart {
		return window{0, 0, 0, p.ahead.forward(text, 0)}, from == 0
	}
	w, found := p.starts(text, from)
	if !found {
		return w, false
	}
	w.start, w.end = p.behind.backward(text, w.first), p.ahead.forward(text, w.last)
	// Where windows would overlap, one is made to decide as much text as its margins hold.
	// That keeps the whole search linear.
	if margin := w.first - w.start; w.end < len(text) && (margin > longText || p.literals != nil && p.literals.index(text[:w.end], w.last+1) >= 0) {
		w.last = characterStart(text, min(w.end+margin, len(text)))
		w.end = p.ahead.forward(text, w.last)
	}
	if w.end == len(text) {
		w.last = w.end
	}
	return w, true
}

// starts gives the next stretch in which a match can start, as a window with no margins.
func (p *plan) starts(text string, from int) (_ window, found bool) {
	if p.literals == nil { // in growing stretches, since often only the first match is wanted
		return window{first: from, last: characterStart(text, min(2*from+longText, len(text)))}, true
	}
	if p.before {
		hit := p.literals.index(text, p.behind.backward(text, from))
		return window{first: max(from, hit), last: max(from, p.behind.forward(text, max(hit, 0)))}, hit >= 0
	}
	hit := p.literals.index(text, from)
	return window{first: from + p.lead.backward(text[from:], max(hit-from, 0)), last: hit}, hit >= 0
}

// flatten gives the nodes that match one after another where n does.
func flatten(n *node) []*node {
	switch n.T {
	case syntax.NtConcatenate, syntax.NtCapture, syntax.NtGroup, syntax.NtAtomic:
		var sequence []*node
		for _, child := range n.Children {
			sequence = append(sequence, flatten(child)...)
		}
		return sequence
	}
	return []*node{n}
}

func isLook(n *node) bool { return n.T == syntax.NtPosLook || n.T == syntax.NtNegLook }

func isLoop(n *node) bool {
	return n.T == syntax.NtLoop || n.T == syntax.NtLazyloop || n.T == syntax.NtNestedloop
}

// isAssertion reports whether n consumes nothing, and looks at no more than its neighbours.
func isAssertion(n *node) bool {
	return slices.Contains([]syntax.NodeType{
		syntax.NtBol, syntax.NtEol, syntax.NtBeginning, syntax.NtEnd, syntax.NtEndZ, syntax.NtEmpty, syntax.NtNothing,
		syntax.NtBoundary, syntax.NtNonboundary, syntax.NtECMABoundary, syntax.NtNonECMABoundary,
		syntax.NtASCIIBoundary, syntax.NtNonASCIIBoundary, syntax.NtUpdateBumpalong, syntax.NtResetCapture,
	}, n.T)
}

// repeats gives how often a node of one character class repeats; ok is false for any other node.
func repeats(n *node) (least, most int, ok bool) {
	switch n.T {
	case syntax.NtOne, syntax.NtNotone, syntax.NtSet:
		return 1, 1, true
	}
	return n.M, n.N, n.IsOneFamily() || n.IsNotoneFamily() || n.IsSetFamily()
}

func lookbehinds(n *node) []*node {
	if n.Options&syntax.RightToLeft != 0 {
		return []*node{n}
	}
	var found []*node
	for _, child := range n.Children {
		found = append(found, lookbehinds(child)...)
	}
	return found
}
