// Package jsonpath finds nodes in recipe values.
//
// The dialect is that of the JavaScript library jsonpath-plus, with RFC 9535 wherever the two do not conflict.
// So names may be unquoted, filters compare loosely and test truthiness, and ^ and ~ give a node's parent and key;
// and there are quoted unions, negative indexes, and the functions length, count, match, search and value.
// No code is ever run. Documents and lazy lists are read only as far as the path and its caller go.
package jsonpath

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// A Path is a compiled JSONPath, safe for concurrent use.
type Path struct{ query query }

// A Node is a value with its place.
type Node struct {
	Value  any
	Parent *Node  // nil for the root
	Name   string // in an object
	Index  int    // in a list, and otherwise -1
}

// Compile reads a path. The leading $ may be left out.
func Compile(text string) (*Path, error) {
	q, err := parse(text)
	if err != nil {
		return nil, err
	}
	return &Path{q}, nil
}

// Each gives the matches in order, until yield returns false.
func (p *Path) Each(root any, yield func(*Node) bool) error {
	w := &walk{root: &Node{Value: root, Index: -1}}
	w.follow(p.query.segments, w.root, yield)
	return w.err
}

// Steps gives the way from the root to the node, such as .rows[2]['unit price'].
func (n *Node) Steps() string {
	switch {
	case n.Parent == nil:
		return ""
	case n.Index >= 0:
		return n.Parent.Steps() + "[" + strconv.Itoa(n.Index) + "]"
	case n.Name != "" && !strings.ContainsFunc(n.Name, func(r rune) bool { return !isNamePart(r) }):
		return n.Parent.Steps() + "." + n.Name
	}
	return n.Parent.Steps() + "['" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(n.Name) + "']"
}

// Sourced gives the node's value with the source of its nearest ancestor that has one.
func (n *Node) Sourced() any {
	for above := n.Parent; above != nil; above = above.Parent {
		if _, ok := above.Value.(*value.Sourced); ok {
			return value.Derive(n.Value, above.Value)
		}
	}
	return n.Value
}

func (n *Node) key() any {
	switch {
	case n == nil || n.Parent == nil:
		return nil
	case n.Index >= 0:
		return float64(n.Index)
	}
	return n.Name
}

func isNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' || r > 0x2000
}
