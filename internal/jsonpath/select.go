package jsonpath

import (
	"cmp"
	"strconv"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

type query struct {
	segments []selector
	plural   bool // it can have several matches
}

// A selector yields the nodes that it picks from one node, and reports whether more are wanted.
type selector func(w *walk, n *Node, yield func(*Node) bool) bool

// A walk is one evaluation of a path. It ends at its first error.
type walk struct {
	root *Node
	err  error
}

func (w *walk) ok(err error) bool {
	w.err = cmp.Or(w.err, err)
	return w.err == nil
}

func (w *walk) follow(segments []selector, n *Node, yield func(*Node) bool) bool {
	switch len(segments) {
	case 0:
		return yield(n)
	case 1:
		return segments[0](w, n, yield)
	}
	return segments[0](w, n, func(next *Node) bool { return w.follow(segments[1:], next, yield) })
}

// open gives a node's plain data, which may be a lazy list.
func (w *walk) open(n *Node) any {
	data, err := value.Open(n.Value)
	w.ok(err)
	return value.Plain(data)
}

// member is value.Member, except that text has a length.
func (w *walk) member(v any, name string) any {
	if text, ok := value.Plain(v).(string); ok && name == "length" {
		return float64(value.Length(text))
	}
	member, err := value.Member(value.Plain(v), name)
	w.ok(err)
	return member
}

func selectName(name string) selector {
	index, isIndex := value.Index(name)
	return func(w *walk, n *Node, yield func(*Node) bool) bool {
		member := w.member(n.Value, name)
		if member == nil || w.err != nil {
			return w.err == nil
		}
		if isIndex && value.IsList(w.open(n)) {
			return yield(&Node{Value: member, Parent: n, Index: index})
		}
		return yield(&Node{Value: member, Parent: n, Name: name, Index: -1})
	}
}

func selectIndex(index int) selector {
	byName := selectName(strconv.Itoa(index))
	return func(w *walk, n *Node, yield func(*Node) bool) bool {
		if index >= 0 || !value.IsList(w.open(n)) {
			return byName(w, n, yield)
		}
		length, _ := w.member(n.Value, "length").(float64)
		return selectName(strconv.Itoa(int(length)+index))(w, n, yield)
	}
}

func selectChildren(w *walk, n *Node, yield func(*Node) bool) bool {
	data := w.open(n)
	object, _ := data.(*value.Object)
	for name, member := range object.All() {
		if member != nil && !yield(&Node{Value: member, Parent: n, Name: name, Index: -1}) {
			return false
		}
	}
	index := 0
	for item, err := range value.Items(data) {
		if !w.ok(err) || !yield(&Node{Value: item, Parent: n, Index: index}) {
			return false
		}
		index++
	}
	return w.err == nil
}

// selectSlice takes nil for an end that is left out.
func selectSlice(start, end *int, step int) selector {
	return func(w *walk, n *Node, yield func(*Node) bool) bool {
		data, err := value.Resolve(n.Value)
		list, _ := data.([]any)
		low, high, direction := 0, len(list), 1
		from, to := low, high
		if step < 0 {
			low, high, direction = -1, len(list)-1, -1
			from, to = high, low
		}
		position := func(written *int, fallback int) int {
			switch {
			case written == nil:
				return fallback
			case *written < 0:
				return max(*written+len(list), low)
			}
			return min(*written, high)
		}
		for i, to := position(start, from), position(end, to); step != 0 && (to-i)*direction > 0; i += step {
			if !yield(&Node{Value: list[i], Parent: n, Index: i}) {
				return false
			}
		}
		return w.ok(err)
	}
}

func selectWhere(test expression) selector {
	return func(w *walk, n *Node, yield func(*Node) bool) bool {
		return selectChildren(w, n, func(child *Node) bool {
			passes := truthy(test(w, child))
			return w.err == nil && (!passes || yield(child))
		})
	}
}

// selectComputed is [(expression)], which names a member.
func selectComputed(name expression) selector {
	return func(w *walk, n *Node, yield func(*Node) bool) bool {
		return selectName(value.Text(name(w, n)))(w, n, yield)
	}
}

func selectUnion(selectors []selector) selector {
	if len(selectors) == 1 {
		return selectors[0]
	}
	return func(w *walk, n *Node, yield func(*Node) bool) bool {
		for _, s := range selectors {
			if !s(w, n, yield) {
				return false
			}
		}
		return true
	}
}

// selectDeep applies a selector to a node and to every list and object below it.
func selectDeep(s selector) selector {
	var deep selector
	deep = func(w *walk, n *Node, yield func(*Node) bool) bool {
		return value.IsScalar(n.Value) || s(w, n, yield) && selectChildren(w, n, func(child *Node) bool { return deep(w, child, yield) })
	}
	return deep
}

func selectParent(_ *walk, n *Node, yield func(*Node) bool) bool {
	return n.Parent == nil || yield(n.Parent)
}

func selectKey(_ *walk, n *Node, yield func(*Node) bool) bool {
	return n.Parent == nil || yield(&Node{Value: n.key(), Parent: n.Parent, Name: n.Name, Index: n.Index})
}

// selectType is @string() and its like, which keep a node of that type. It gives nil for any other name.
func selectType(name string) selector {
	kind, known := map[string]string{"@string()": "string", "@number()": "number", "@boolean()": "boolean", "@null()": "null", "@array()": "a list", "@object()": "object"}[name]
	if !known {
		return nil
	}
	return func(w *walk, n *Node, yield func(*Node) bool) bool {
		return value.KindOf(w.open(n)) != kind || yield(n)
	}
}
