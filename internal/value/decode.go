package value

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// A SyntaxError is the place where a text stops being JSON.
type SyntaxError struct {
	Line, Column int // from 1; the column counts characters
	Problem      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Problem)
}

// Is makes a syntax error a [fault.ErrFormat].
func (e *SyntaxError) Is(target error) bool { return target == fault.ErrFormat }

// ParseJSON reads strict JSON, keeping key order and every digit of a number.
// Of two equal keys the later value wins. The strings of the result share text's memory.
func ParseJSON(text string) (any, error) {
	d := decoder{text: text}
	v, err := d.value(0)
	if err != nil {
		return nil, err
	}
	if d.peek(); d.at < len(text) {
		return nil, d.expected("the end of the text")
	}
	return v, nil
}

type decoder struct {
	text   string
	at     int
	keys   []string // of the objects that are open
	values []any    // of the objects and lists that are open
	shapes []*Object
}

// peek skips white space and gives the next byte, or 0 at the end.
func (d *decoder) peek() byte {
	for ; d.at < len(d.text); d.at++ {
		if c := d.text[d.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (d *decoder) fail(problem string) error {
	before := d.text[:d.at]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, problem}
}

func (d *decoder) expected(what string) error {
	if d.at >= len(d.text) {
		return d.fail("expected " + what + ", but the text ends")
	}
	found, _ := utf8.DecodeRuneInString(d.text[d.at:])
	return d.fail(fmt.Sprintf("expected %s, found %q", what, found))
}

func (d *decoder) value(depth int) (any, error) {
	switch c := d.peek(); {
	case c == '"':
		return d.quoted()
	case c == '-' || isDigit(c):
		return d.number()
	case (c == '{' || c == '[') && int64(depth) >= limits.JSONDepth.Max:
		return nil, limits.JSONDepth.Exceeded()
	case c == '{':
		return d.object(depth)
	case c == '[':
		return d.list(depth)
	case d.skip("true"):
		return true, nil
	case d.skip("false"):
		return false, nil
	case d.skip("null"):
		return Null{}, nil
	}
	return nil, d.expected("a value")
}

func (d *decoder) skip(word string) bool {
	found := strings.HasPrefix(d.text[d.at:], word)
	if found {
		d.at += len(word)
	}
	return found
}

// members reads the comma-separated values up to end onto the stacks.
func (d *decoder) members(depth int, end byte) error {
	d.at++
	for first := true; d.peek() != end; first = false {
		if !first && !d.skip(",") {
			return d.expected(fmt.Sprintf("',' or %q", end))
		}
		if end == '}' {
			if err := d.key(); err != nil {
				return err
			}
		}
		v, err := d.value(depth + 1)
		if err != nil {
			return err
		}
		d.values = append(d.values, v)
	}
	d.at++
	return nil
}

func (d *decoder) key() error {
	if d.peek() != '"' {
		return d.expected("a key in double quotes")
	}
	key, err := d.quoted()
	if err != nil {
		return err
	}
	if d.peek(); !d.skip(":") {
		return d.expected("':'")
	}
	d.keys = append(d.keys, key)
	return nil
}

func (d *decoder) list(depth int) ([]any, error) {
	base := len(d.values)
	if err := d.members(depth, ']'); err != nil {
		return nil, err
	}
	return d.pop(base), nil
}

func (d *decoder) pop(base int) []any {
	values := make([]any, len(d.values)-base)
	copy(values, d.values[base:])
	d.values = d.values[:base]
	return values
}

func (d *decoder) object(depth int) (*Object, error) {
	keyBase, base := len(d.keys), len(d.values)
	if err := d.members(depth, '}'); err != nil {
		return nil, err
	}
	keys, values := d.keys[keyBase:], d.pop(base)
	d.keys = d.keys[:keyBase]
	for len(d.shapes) <= depth {
		d.shapes = append(d.shapes, nil)
	}
	// The records of a list usually repeat their keys, and can share them.
	if last := d.shapes[depth]; last != nil && last.index == nil && slices.Equal(last.keys, keys) {
		return ObjectOf(last.keys, values), nil
	}
	o := &Object{keys: make([]string, 0, len(keys)), values: values[:0]}
	for i, key := range keys {
		o.Set(key, values[i])
	}
	d.shapes[depth] = o
	return o, nil
}

func (d *decoder) quoted() (string, error) {
	start, escaped := d.at, false
	for i := start + 1; i < len(d.text); i++ {
		switch c := d.text[i]; {
		case c == '\\':
			escaped = true
			i++
		case c == '"' && !escaped:
			d.at = i + 1
			return d.text[start+1 : i], nil
		case c == '"':
			var text string
			if json.Unmarshal([]byte(d.text[start:i+1]), &text) != nil {
				return "", d.fail(`this string holds an unknown escape (a backslash is written \\)`)
			}
			d.at = i + 1
			return text, nil
		case c < ' ':
			d.at = i
			return "", d.expected("a closing quote or an escape")
		}
	}
	return "", d.fail("this string is never closed")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (d *decoder) digits() bool {
	start := d.at
	for d.at < len(d.text) && isDigit(d.text[d.at]) {
		d.at++
	}
	return d.at > start
}

func (d *decoder) number() (any, error) {
	start := d.at
	d.skip("-")
	complete := d.skip("0") || d.digits()
	if complete && d.skip(".") {
		complete = d.digits()
	}
	if complete && (d.skip("e") || d.skip("E")) {
		_ = d.skip("+") || d.skip("-")
		complete = d.digits()
	}
	if !complete {
		return nil, d.expected("a digit")
	}
	number, ok := ParseNumber(d.text[start:d.at])
	if !ok {
		d.at = start
		return nil, d.fail("this number is too large")
	}
	return number, nil
}
