// Package jsregex runs JavaScript patterns over Go strings, within a time limit.
//
// [Compile] reads a pattern once, and each use takes a [Matcher]. Offsets are bytes.
// All matching is regexp2's. For a long text this package first finds the literals that any match
// must hold, and hands regexp2 only windows around them, wide enough that the result is the same.
//
// A character beyond U+FFFF counts as one, as under JavaScript's u flag.
package jsregex

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// A Regexp is a compiled JavaScript pattern, safe for concurrent use.
type Regexp struct {
	engine  *regexp2.Regexp
	parsing syntax.ParseOptions
	groups  int
	sticky  bool
	plan    func() *plan // made for the first long text
}

// Compile reads a pattern with JavaScript's flags. The flags g and d are accepted and do nothing.
func Compile(pattern, flags string) (*Regexp, error) {
	options, err := optionsOf(flags)
	if err != nil {
		return nil, err
	}
	engine, err := regexp2.Compile(pattern, options, regexp2.OptionMaintainCaptureOrder(),
		regexp2.OptionMaxBacktrackingStackSize(int(limits.PatternStack.Max)))
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, fmt.Errorf("invalid pattern /%s/: %s", pattern, cause)
	}
	engine.MatchTimeout = time.Duration(limits.PatternSeconds.Max) * time.Second
	parsing := syntax.ParseOptions{RegexOptions: syntax.RegexOptions(options), MaintainCaptureOrder: true}
	return &Regexp{
		parsing: parsing,
		engine:  engine,
		groups:  len(engine.GetGroupNumbers()) - 1,
		sticky:  strings.Contains(flags, "y"),
		plan:    sync.OnceValue(func() *plan { return newPlan(pattern, parsing) }),
	}, nil
}

func optionsOf(flags string) (regexp2.RegexOptions, error) {
	options := regexp2.ECMAScript
	for _, flag := range flags {
		switch flag {
		case 'i':
			options |= regexp2.IgnoreCase
		case 'm':
			options |= regexp2.Multiline
		case 's':
			options |= regexp2.Singleline
		case 'u':
			options |= regexp2.Unicode
		case 'g', 'd', 'y':
		default:
			return 0, fmt.Errorf("unknown pattern flag %q; the flags are d, g, i, m, s, u and y", flag)
		}
	}
	return options, nil
}

// Groups is the number of capturing groups.
func (r *Regexp) Groups() int { return r.groups }

// GroupIsInBranch reports whether a group lies in one of several alternatives, so that a match may take another.
func (r *Regexp) GroupIsInBranch(group int) bool {
	if group > r.groups || !strings.Contains(r.String(), "|") {
		return false
	}
	tree, err := syntax.Parse(r.String(), r.parsing)
	return err == nil && inBranch(tree.Root, group, false)
}

func inBranch(n *node, group int, branched bool) bool {
	if n.T == syntax.NtCapture && n.M == group {
		return branched
	}
	return slices.ContainsFunc(n.Children, func(child *node) bool { return inBranch(child, group, branched || n.T == syntax.NtAlternate) })
}

// String gives the pattern as written.
func (r *Regexp) String() string { return r.engine.String() }

// Matcher starts one use of the pattern, on one goroutine.
func (r *Regexp) Matcher() *Matcher { return &Matcher{pattern: r} }

// A Matcher is a layout.Pattern. After it has run out of time it matches nothing, and Err says so.
type Matcher struct {
	pattern *Regexp
	err     error
	uses    int
}

// MatchString reports whether s holds a match.
func (m *Matcher) MatchString(s string) bool {
	if m.err != nil || len(s) >= longText || m.pattern.sticky {
		return m.FindStringSubmatchIndex(s) != nil
	}
	if m.rulesOut(s) {
		return false
	}
	found, err := m.pattern.engine.MatchString(s)
	m.fail(err)
	return found
}

// rulesOut reports whether a short text lacks a literal that any match holds.
// Only a matcher that tests many texts, such as every row of a document, pays for the plan.
func (m *Matcher) rulesOut(s string) bool {
	if m.uses++; m.uses < manyTexts || len(s) >= longText {
		return false
	}
	needed := m.pattern.plan().needed
	return needed != nil && needed.index(s, 0) < 0
}

// FindStringSubmatchIndex gives the byte offsets of the first match and its groups.
// A group that took no part has -1 for both.
func (m *Matcher) FindStringSubmatchIndex(s string) []int {
	if m.rulesOut(s) {
		return nil
	}
	for match := range m.All(s) {
		return slices.Clone(match)
	}
	return nil
}

// All yields the offsets of each match in turn. The slice is reused for the next.
func (m *Matcher) All(s string) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if m.err == nil {
			m.fail(m.pattern.search(s, yield))
		}
	}
}

// Replace replaces the first match, or all, by what expand appends for it.
func (m *Matcher) Replace(s string, all bool, expand func(dst []byte, match []int) []byte) string {
	var out []byte
	copied, found := 0, false
	for match := range m.All(s) {
		out = expand(append(out, s[copied:match[0]]...), match)
		copied, found = match[1], true
		if !all {
			break
		}
	}
	if !found {
		return s
	}
	return string(append(out, s[copied:]...))
}

// String gives the pattern as written.
func (m *Matcher) String() string { return m.pattern.String() }

// Err reports a match that ran out of time.
func (m *Matcher) Err() error { return m.err }

func (m *Matcher) fail(err error) {
	if err == nil {
		return
	}
	limit := limits.PatternSeconds
	if errors.Is(err, regexp2.ErrBacktrackingStackLimit) {
		limit = limits.PatternStack
	}
	m.err = fmt.Errorf("pattern /%s/: %w", m.pattern, limit.Exceeded())
}
