package jsonpath

import (
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// truthy is JavaScript's truthiness.
func truthy(v any) bool {
	switch v := v.(type) {
	case bool:
		return v
	case float64:
		return v != 0
	case string:
		return v != ""
	}
	return !value.Absent(v)
}

func shortCircuit(stopsAt bool, left, right expression) expression {
	return func(w *walk, current *Node) any {
		if v := left(w, current); truthy(v) == stopsAt {
			return v
		}
		return right(w, current)
	}
}

func operation(op string, left, right expression) expression {
	return func(w *walk, current *Node) any {
		a, b := left(w, current), right(w, current)
		switch op {
		case "===", "!==":
			return identical(a, b) == (op == "===")
		case "==", "!=":
			return looselyEqual(a, b) == (op == "==")
		case "<", "<=", ">", ">=":
			return ordered(op, a, b)
		}
		if op == "+" && (isText(a) || isText(b)) {
			return value.Text(a) + value.Text(b)
		}
		return value.Calculate(op[0], toNumber(a), toNumber(b))
	}
}

func isText(v any) bool {
	_, ok := v.(string)
	return ok
}

// toNumber is JavaScript's Number(v), with nil for NaN.
func toNumber(v any) any {
	if text, ok := v.(string); ok && value.Trim(text) == "" || v == (value.Null{}) {
		return 0.0
	}
	return value.AsNumber(v)
}

// identical compares without conversion, and lists and objects by their contents.
func identical(a, b any) bool {
	a, b = value.Plain(a), value.Plain(b)
	switch x := a.(type) {
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, identical)
	case *value.Object:
		y, ok := b.(*value.Object)
		return ok && x.Len() == y.Len() && !slices.ContainsFunc(x.Keys(), func(key string) bool { return !identical(x.Get(key), y.Get(key)) })
	}
	return (value.IsScalar(a) || value.Absent(a)) && a == b
}

func looselyEqual(a, b any) bool {
	if value.Absent(a) || value.Absent(b) {
		return value.Absent(a) == value.Absent(b)
	}
	if x, y := toNumber(a), toNumber(b); x != nil && y != nil && (!isText(a) || !isText(b)) {
		return value.CompareNumbers(x, y) == 0
	}
	return identical(a, b)
}

func ordered(op string, a, b any) bool {
	var order int
	switch x, y := toNumber(a), toNumber(b); {
	case isText(a) && isText(b):
		order = value.CompareTexts(value.Text(a), value.Text(b))
	case x != nil && y != nil:
		order = value.CompareNumbers(x, y)
	case a == nil || !identical(a, b):
		return false
	}
	return order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && strings.HasSuffix(op, "=")
}
