package template

import (
	"errors"
	"github.com/ocw-doc/ocw-doc/engine/define"
)

// A Scope gives the value of a name, or missing.
type Scope interface{ Lookup(name string) any }

// Functions defines the functions of expressions.
func Functions() []define.Entry { return nil }

// A Template is a compiled string, or a JSON value with such strings at any depth.
type Template struct{}

// Compile reads a string, or any JSON value deeply. A syntax error is raised when it is rendered.
func Compile(source any) *Template { return &Template{} }

// Value renders with types. A Handle, a Seq or a *Sourced that is the whole result stays as it is.
func (t *Template) Value(scope Scope) (any, error) { return nil, errors.ErrUnsupported }

// Text renders the text form.
func (t *Template) Text(scope Scope) (string, error) { return "", errors.ErrUnsupported }

// Test renders and reports whether the result is truthy.
func (t *Template) Test(scope Scope) (bool, error) { return false, errors.ErrUnsupported }

// Paths lists the paths that the template reads, as written.
func (t *Template) Paths() []string { return nil }
