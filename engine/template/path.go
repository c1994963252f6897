package template

import (
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// A Path is the names that lead to a value. The empty path, written ".", is the value itself.
type Path []string

// ParsePath splits a path on dots. [3] is the same as .3.
func ParsePath(text string) Path {
	var path Path
	for segment := range strings.SplitSeq(text, ".") {
		path = appendSegment(path, segment)
	}
	return path
}

func appendSegment(path Path, segment string) Path {
	if open := strings.LastIndexByte(segment, '['); open >= 0 && strings.HasSuffix(segment, "]") {
		index := segment[open+1 : len(segment)-1]
		if _, ok := value.Index(index); ok {
			return append(appendSegment(path, segment[:open]), index)
		}
	}
	if segment == "" {
		return path
	}
	return append(path, segment)
}

// In looks the first name up in a scope, and walks the rest. The empty path looks up ".".
func (p Path) In(scope Scope) (any, error) {
	if len(p) == 0 {
		return scope.Lookup("."), nil
	}
	return p[1:].From(scope.Lookup(p[0]))
}

// From walks the path from a value. What is not there is missing; only reading a document can fail.
func (p Path) From(v any) (_ any, err error) {
	for _, name := range p {
		if v, err = value.Member(v, name); v == nil || err != nil {
			return nil, err
		}
	}
	return v, nil
}

// AsSubtraction gives n - 1 for a path such as n-1, and "" for one that does not end so.
func AsSubtraction(path string) string {
	head := strings.TrimRight(path, "0123456789")
	if left, ok := strings.CutSuffix(head, "-"); ok && head != path {
		return left + " - " + path[len(head):]
	}
	return ""
}
