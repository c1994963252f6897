package jsonpath

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

const blanks = " \t\r\n"

// A parser keeps its first error, and from there sees only the end of the text.
type parser struct {
	text, rest string
	depth      int64 // of expressions
	err        error
}

func parse(text string) (query, error) {
	p := &parser{text: text, rest: strings.Trim(text, blanks)}
	var q query
	if !p.take("$") && !strings.HasPrefix(p.rest, ".") && !strings.HasPrefix(p.rest, "[") {
		q.segments = append(q.segments, p.dotted(&q))
	}
	if p.segments(&q); p.rest != "" {
		p.expected(". or [")
	}
	return q, p.err
}

func (p *parser) fail(err error) {
	if p.err == nil {
		at := utf8.RuneCountInString(strings.TrimRight(p.text, blanks)) - utf8.RuneCountInString(p.rest) + 1
		p.err = fmt.Errorf("JSONPath %s, at position %d: %w", p.text, at, err)
	}
	p.rest = ""
}

func (p *parser) expected(what string) { p.fail(fmt.Errorf("expected %s", what)) }

// peek skips blanks and reports whether the text goes on with one of the characters.
func (p *parser) peek(characters string) bool {
	p.rest = strings.TrimLeft(p.rest, blanks)
	return p.rest != "" && strings.IndexByte(characters, p.rest[0]) >= 0
}

func (p *parser) take(symbol string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, blanks), symbol)
	return found
}

func (p *parser) need(symbol string) {
	if !p.take(symbol) {
		p.expected(symbol)
	}
}

func (p *parser) takeWhile(takes func(rune) bool) string {
	rest := strings.TrimLeftFunc(p.rest, takes)
	taken := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return taken
}

func (p *parser) takeUntil(ends string) string {
	return strings.TrimRight(p.takeWhile(func(r rune) bool { return !strings.ContainsRune(ends, r) }), blanks)
}

func (p *parser) segments(q *query) {
	for {
		var s selector
		switch {
		case p.take(".."):
			q.plural, s = true, selectDeep(p.dotted(q))
		case p.atMethod():
			return
		case p.take("."):
			s = p.dotted(q)
		case p.peek("["):
			s = p.bracketed(q)
		case p.take("^"):
			s = selectParent
		case p.take("~"):
			s = selectKey
		case p.depth == 0 && p.peek("@"):
			s = p.dotted(q)
		default:
			return
		}
		q.segments = append(q.segments, s)
	}
}

// atMethod reports whether an expression goes on with .name(.
func (p *parser) atMethod() bool {
	return p.depth > 0 && p.peek(".") && strings.HasPrefix(strings.TrimLeftFunc(p.rest[1:], isNamePart), "(")
}

// dotted reads what follows a dot. Outside expressions a name may hold hyphens, spaces and the like.
func (p *parser) dotted(q *query) selector {
	var name string
	switch {
	case strings.HasPrefix(p.rest, "["):
		return p.bracketed(q)
	case strings.HasPrefix(p.rest, "*"):
		p.rest, q.plural = p.rest[1:], true
		return selectChildren
	case p.depth > 0:
		name = p.takeWhile(isNamePart)
	default:
		name = p.takeUntil(".[]^~")
	}
	if name == "" || strings.IndexByte(blanks, name[0]) >= 0 {
		p.expected("a name")
	}
	if s := selectType(name); s != nil {
		return s
	}
	return selectName(name)
}

func (p *parser) bracketed(q *query) selector {
	p.need("[")
	selectors := []selector{p.selector(q)}
	for p.take(",") {
		q.plural, selectors = true, append(selectors, p.selector(q))
	}
	p.need("]")
	return selectUnion(selectors)
}

func (p *parser) selector(q *query) selector {
	switch {
	case p.peek(`'"`):
		return selectName(p.quoted())
	case p.take("*"):
		q.plural = true
		return selectChildren
	case p.take("?"):
		q.plural = true
		return selectWhere(p.expression().test())
	case p.peek("("):
		return selectComputed(p.expression().value(p))
	}
	word := p.takeUntil(`,[]'"`)
	if strings.Contains(word, ":") && strings.Trim(word, "0123456789:+-."+blanks) == "" {
		q.plural = true
		return p.slice(strings.Split(word, ":"))
	}
	if index, ok := integer(word); ok {
		return selectIndex(index)
	}
	if word == "" {
		p.expected("a name, an index, a slice, * or a filter")
	}
	return selectName(word)
}

func integer(text string) (int, bool) {
	n, err := strconv.Atoi(text)
	return n, err == nil && strconv.Itoa(n) == text && max(int64(n), -int64(n)) < 1<<53
}

func (p *parser) slice(parts []string) selector {
	bounds := [3]*int{2: new(1)}
	for i, part := range parts {
		part = strings.Trim(part, blanks)
		if n, ok := integer(part); ok && i < 3 {
			bounds[i] = &n
		} else if part != "" || i >= 3 {
			p.expected("a slice, as start:end:step in whole numbers")
		}
	}
	return selectSlice(bounds[0], bounds[1], *bounds[2])
}

// quoted reads a string in either kind of quotes, with JSON's escapes.
func (p *parser) quoted() string {
	quote, asJSON := p.rest[0], []byte{'"'}
	for i := 1; i < len(p.rest); i++ {
		switch c := p.rest[i]; {
		case c == quote:
			text, err := value.ParseJSON(string(append(asJSON, '"')))
			halfPair := strings.Contains(value.Text(text), "\ufffd") && !strings.Contains(p.rest[:i], "\ufffd") && !strings.Contains(strings.ToLower(p.rest[:i]), `\ufffd`)
			if p.rest = p.rest[i+1:]; err != nil || halfPair {
				p.expected(`a string with no control characters and only JSON's escapes (a backslash is written \\)`)
			}
			return value.Text(text)
		case c == '"':
			asJSON = append(asJSON, '\\', c)
		case c == '\\' && i+1 < len(p.rest):
			// Only JavaScript, and so only a filter, may escape the other kind of quote.
			if i++; p.depth == 0 && p.rest[i] == '"'+'\''-quote {
				p.expected("no backslash before the other kind of quote")
				return ""
			}
			if p.rest[i] != '\'' {
				asJSON = append(asJSON, c)
			}
			asJSON = append(asJSON, p.rest[i])
		default:
			asJSON = append(asJSON, c)
		}
	}
	p.expected("a closing quote")
	return ""
}
