package jsonpath

import (
	"errors"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/jsregex"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// An expression gives a plain value for the node that @ stands for. nil is JavaScript's undefined.
type expression func(w *walk, current *Node) any

// A term is an expression, or a query whose use is not yet known.
type term struct {
	compute expression
	matches selector
	plural  bool
}

func constant(v any) term { return term{compute: func(*walk, *Node) any { return v }} }

func (t term) first(w *walk, current *Node) (found *Node) {
	t.matches(w, current, func(n *Node) bool {
		found = n
		return false
	})
	return found
}

// test gives the term as a condition: whether a query that can have several matches has any, or else its value.
func (t term) test() expression {
	switch {
	case t.matches == nil:
		return t.compute
	case t.plural:
		return func(w *walk, current *Node) any { return t.first(w, current) != nil }
	}
	return func(w *walk, current *Node) any {
		if n := t.first(w, current); n != nil {
			return w.open(n)
		}
		return nil
	}
}

func (t term) value(p *parser) expression {
	if t.plural {
		p.fail(errors.New("a query that can have several matches is no value; put it in count() or value()"))
	}
	return t.test()
}

// operatorLevels lists the binary operators, loosest first.
var operatorLevels = [...][]string{{"||"}, {"&&"}, {"===", "!==", "==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}

func (p *parser) expression() term { return p.nested(func() term { return p.binary(0) }) }

func (p *parser) nested(parse func() term) term {
	p.depth++
	defer func() { p.depth-- }()
	if err := limits.ExpressionDepth.Check(p.depth); err != nil {
		p.fail(err)
		return term{}
	}
	return parse()
}

func (p *parser) binary(level int) term {
	if level == len(operatorLevels) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for {
		i := slices.IndexFunc(operatorLevels[level], p.take)
		if i < 0 {
			return left
		}
		if op, right := operatorLevels[level][i], p.binary(level+1); op == "||" || op == "&&" {
			left = term{compute: shortCircuit(op == "||", left.test(), right.test())}
		} else {
			left = term{compute: operation(op, left.value(p), right.value(p))}
		}
	}
}

func (p *parser) unary() term {
	switch {
	case p.take("!"):
		operand := p.nested(p.unary).test()
		return term{compute: func(w *walk, current *Node) any { return !truthy(operand(w, current)) }}
	case p.take("-"):
		return term{compute: operation("-", constant(0.0).compute, p.nested(p.unary).value(p))}
	}
	t := p.operand()
	for p.take(".") {
		t = p.memberOrMethod(t.value(p))
	}
	return t
}

func (p *parser) operand() term {
	switch {
	case p.take("("):
		defer p.need(")")
		return p.expression()
	case p.peek(`'"`):
		return constant(p.quoted())
	case p.peek("/"):
		return p.pattern()
	case p.peek("0123456789."):
		return p.number()
	case p.take("$"):
		return p.query(func(w *walk, _ *Node) *Node { return w.root })
	case p.take("@"):
		return p.relative(p.takeWhile(isNamePart))
	}
	word := p.takeWhile(isNamePart)
	if v, ok := map[string]any{"true": true, "false": false, "null": value.Null{}, "undefined": nil}[word]; ok {
		return constant(v)
	}
	if word == "" || !strings.HasPrefix(p.rest, "(") {
		p.expected("a value, such as @.name, 'text' or 12")
	}
	return p.function(word, p.arguments())
}

func (p *parser) relative(name string) term {
	switch name {
	case "":
		return p.query(func(_ *walk, current *Node) *Node { return current })
	case "root":
		return p.query(func(w *walk, _ *Node) *Node { return w.root })
	case "parent": // in jsonpath-plus, what holds the list or object that is being filtered
		return p.query(func(_ *walk, current *Node) *Node {
			if current.Parent == nil {
				return nil
			}
			return current.Parent.Parent
		})
	case "property":
		return term{compute: func(_ *walk, current *Node) any { return current.key() }}
	case "parentProperty":
		return term{compute: func(_ *walk, current *Node) any { return current.Parent.key() }}
	}
	p.expected("@, @property, @parent, @parentProperty or @root")
	return term{}
}

func (p *parser) query(start func(w *walk, current *Node) *Node) term {
	var q query
	p.segments(&q)
	return term{plural: q.plural, matches: func(w *walk, current *Node, yield func(*Node) bool) bool {
		n := start(w, current)
		return n == nil || w.follow(q.segments, n, yield)
	}}
}

func (p *parser) number() term {
	previous := ' '
	number := value.AsNumber(p.takeWhile(func(r rune) bool {
		signed := (r == '+' || r == '-') && (previous == 'e' || previous == 'E')
		previous = r
		return signed || strings.ContainsRune("0123456789.eE", r)
	}))
	if number == nil {
		p.expected("a number")
	}
	return constant(number)
}

// pattern reads a literal such as /^a/i.
func (p *parser) pattern() term {
	p.need("/")
	escaped, inClass := false, false
	source := p.takeWhile(func(r rune) bool {
		ends := r == '/' && !escaped && !inClass
		if !escaped && (r == '[' || r == ']') {
			inClass = r == '['
		}
		escaped = r == '\\' && !escaped
		return !ends
	})
	p.need("/")
	pattern, err := jsregex.Compile(source, p.takeWhile(isNamePart))
	if err != nil {
		p.fail(err)
	}
	return constant(pattern)
}

func (p *parser) arguments() []term {
	var arguments []term
	if p.need("("); !p.take(")") {
		for more := true; more; more = p.take(",") {
			arguments = append(arguments, p.expression())
		}
		p.need(")")
	}
	return arguments
}
