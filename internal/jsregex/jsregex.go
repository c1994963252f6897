package jsregex

import (
	"errors"
)

// A Regexp is a compiled JavaScript pattern, safe for concurrent use.
type Regexp struct{}

// Compile reads a pattern with JavaScript's flags.
func Compile(pattern, flags string) (*Regexp, error) { return nil, errors.ErrUnsupported }

// Matcher starts one use of the pattern, on one goroutine.
func (r *Regexp) Matcher() *Matcher { return &Matcher{} }

// A Matcher is a layout.Pattern. After it has run out of time it matches nothing, and Err says so.
type Matcher struct{}

// MatchString reports whether s holds a match.
func (m *Matcher) MatchString(s string) bool { return false }

// FindStringSubmatchIndex gives the byte offsets of the first match and its groups.
func (m *Matcher) FindStringSubmatchIndex(s string) []int { return nil }

// String gives the pattern as written.
func (m *Matcher) String() string { return "" }

// Err reports a match that ran out of time.
func (m *Matcher) Err() error { return errors.ErrUnsupported }
