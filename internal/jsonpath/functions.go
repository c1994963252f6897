package jsonpath

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/internal/jsregex"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// function compiles a call to one of the functions of RFC 9535.
func (p *parser) function(name string, arguments []term) term {
	switch count := len(arguments); {
	case name == "length" && count == 1:
		subject := arguments[0].value(p)
		return term{compute: func(w *walk, current *Node) any { return w.length(subject(w, current)) }}
	case (name == "count" || name == "value") && count == 1 && arguments[0].matches != nil:
		return term{compute: tally(arguments[0].matches, name == "value")}
	case (name == "match" || name == "search") && count == 2:
		return term{compute: patternTest(arguments[0].value(p), arguments[1].value(p), name == "match")}
	}
	p.fail(fmt.Errorf("cannot call %s so; the functions are length(value), count(query), value(query), match(text, pattern) and search(text, pattern)", name))
	return term{}
}

func (w *walk) length(v any) any {
	switch v := v.(type) {
	case string:
		return float64(utf8.RuneCountInString(v))
	case *value.Object:
		return float64(v.Len())
	}
	return w.member(v, "length")
}

// tally gives the number of a query's matches, or the value of its only one.
func tally(matches selector, wantsValue bool) expression {
	return func(w *walk, current *Node) any {
		var last *Node
		count := 0.0
		matches(w, current, func(n *Node) bool {
			last = n
			count++
			return true
		})
		switch {
		case !wantsValue:
			return count
		case count == 1:
			return w.open(last)
		}
		return nil
	}
}

// A patternCache keeps the last pattern of one call, which rarely changes between nodes.
type patternCache struct {
	last atomic.Pointer[jsregex.Regexp]
}

func (c *patternCache) compile(source, flags string) (*jsregex.Regexp, error) {
	if last := c.last.Load(); last != nil && last.String() == source {
		return last, nil
	}
	pattern, err := jsregex.Compile(source, flags)
	c.last.Store(pattern)
	return pattern, err
}

func (w *walk) matches(pattern *jsregex.Regexp, text string) bool {
	matcher := pattern.Matcher()
	found := matcher.MatchString(text)
	return w.ok(matcher.Err()) && found
}

func patternTest(subject, source expression, whole bool) expression {
	cache := &patternCache{}
	return func(w *walk, current *Node) any {
		text, isText := subject(w, current).(string)
		written, isPattern := source(w, current).(string)
		if !isText || !isPattern {
			return false
		}
		if written = widenDots(written); whole {
			written = "^(?:" + written + ")$"
		}
		pattern, err := cache.compile(written, "u")
		return err == nil && w.matches(pattern, text)
	}
}

// widenDots gives a dot its meaning in RFC 9485: anything but a line feed or a carriage return.
func widenDots(pattern string) string {
	var wide strings.Builder
	escaped, inClass := false, false
	for _, r := range pattern {
		if r == '.' && !escaped && !inClass {
			wide.WriteString(`[^\n\r]`)
			continue
		}
		if wide.WriteRune(r); !escaped && (r == '[' || r == ']') {
			inClass = r == '['
		}
		escaped = r == '\\' && !escaped
	}
	return wide.String()
}

var methodNames = []string{"startsWith", "endsWith", "includes", "indexOf", "match", "test", "toLowerCase", "toUpperCase", "trim", "toString"}

func (p *parser) memberOrMethod(receiver expression) term {
	name := p.takeWhile(isNamePart)
	if name != "" && !p.peek("(") {
		return term{compute: func(w *walk, current *Node) any { return value.Plain(w.member(receiver(w, current), name)) }}
	}
	if !slices.Contains(methodNames, name) {
		p.expected("one of the methods " + strings.Join(methodNames, ", "))
	}
	argument, cache := append(p.arguments(), constant(nil))[0].value(p), &patternCache{}
	return term{compute: func(w *walk, current *Node) any {
		switch subject, given := receiver(w, current), argument(w, current); subject := subject.(type) {
		case *jsregex.Regexp:
			return name == "test" && value.IsScalar(given) && w.matches(subject, value.Text(given))
		case []any:
			return listMethod(name, subject, given)
		case string:
			if name == "match" {
				return w.matchMethod(subject, given, cache)
			}
			return textMethod(name, subject, value.Text(given))
		default:
			if name == "toString" && value.IsScalar(subject) {
				return value.Text(subject)
			}
			return nil // as a missing member does, a method of one matches nothing
		}
	}}
}

// matchMethod gives true, or null as JavaScript does when there is no match.
func (w *walk) matchMethod(text string, given any, cache *patternCache) any {
	pattern, isLiteral := given.(*jsregex.Regexp)
	var err error
	if !isLiteral {
		pattern, err = cache.compile(value.Text(given), "")
	}
	if w.ok(err) && w.matches(pattern, text) {
		return true
	}
	return value.Null{}
}

func listMethod(name string, list []any, wanted any) any {
	switch index := slices.IndexFunc(list, func(item any) bool { return identical(item, wanted) }); name {
	case "includes":
		return index >= 0
	case "indexOf":
		return float64(index)
	}
	return nil
}

func textMethod(name, text, part string) any {
	switch name {
	case "startsWith":
		return strings.HasPrefix(text, part)
	case "endsWith":
		return strings.HasSuffix(text, part)
	case "includes":
		return strings.Contains(text, part)
	case "indexOf":
		if before, _, found := strings.Cut(text, part); found {
			return float64(value.Length(before))
		}
		return -1.0
	case "toLowerCase":
		return strings.ToLower(text)
	case "toUpperCase":
		return strings.ToUpper(text)
	case "trim":
		return value.Trim(text)
	case "toString":
		return text
	}
	return nil
}
