package mapping

import (
	"context"
	"errors"
	"github.com/ocw-doc/ocw-doc/engine/define"
	"github.com/ocw-doc/ocw-doc/engine/template"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// FieldShape defines a field of an output recipe.
func FieldShape() *define.Shape { return define.Any() }

// RuleShape defines a rule of a mapping.
func RuleShape() *define.Shape { return define.Any() }

// An Output is a compiled output recipe.
type Output struct {
	ID, Description string
	Fields          []*Field
}

// A Field is a declared member of a record.
type Field struct {
	Name, Type, Generated string
	Key                   bool
	Items                 *Field
	Fields                []*Field
}

// NewOutput compiles an output recipe whose shape was checked: its fields, onMissing, locale and checks.
func NewOutput(recipe *value.Object) (*Output, []define.Problem) { return &Output{}, nil }

// A Mapper turns scopes into records. It is safe for concurrent use.
type Mapper struct{}

// Compile binds the mapping of an input recipe to an output. Problems have paths under "mapping".
// checkName gives the problem, if there is one, with the first segment of a path.
func Compile(output *Output, rules *value.Object, checkName func(path string) *define.Problem) (*Mapper, []define.Problem) {
	return &Mapper{}, nil
}

// Hooks gives the path of each hook transform, such as mapping.total.transform.1, with the hook's name.
func (m *Mapper) Hooks() [][2]string { return nil }

// Env is what one emit gives the mapping.
type Env struct {
	Scope    template.Scope
	RecipeID string
	URL      string // page.url
	Now      value.Instant
	Locale   string // --locale; the output recipe's own wins
	Origins  bool
	Debug    bool
	Hook     func(ctx context.Context, name string, input any, args *value.Object) (any, error)
}

// A Result is a record, or the reason why there is none.
type Result struct {
	Data     *value.Object            // plain values only; what could be mapped, when Rejected is set
	Key      string                   // "" for none
	Origins  map[string]*value.Origin // by field path, such as lines[2].qty
	Trace    *value.Object            // under Debug
	Rejected *Rejection               // by skip-record, or by a check
}

// A Rejection is why a record was dropped. As an error it is a failure under the fail policy.
type Rejection struct{ Field, Reason string }

func (r *Rejection) Error() string { return "mapping failed: " + r.Field + ": " + r.Reason }

// Map makes one record.
func (m *Mapper) Map(ctx context.Context, env *Env) (Result, error) {
	return Result{}, errors.ErrUnsupported
}
