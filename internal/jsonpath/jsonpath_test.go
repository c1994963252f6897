package jsonpath

import (
	"errors"
	"iter"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

func find(text string, root any) ([]any, error) {
	path, err := Compile(text)
	if err != nil {
		return nil, err
	}
	matches := []any{}
	err = path.Each(root, func(n *Node) bool {
		matches = append(matches, n.Value)
		return true
	})
	return matches, err
}

var shop, _ = value.ParseJSON(`{"north":[1,2],"south":[3],"fy25":5,"unit-price":4,"a b":{"@type":"T"},"limit":2,
	"items":[{"n":1,"name":"Hinge","on":true,"tags":["x"]},{"n":"2","name":"Bolt","on":false},{"n":3,"name":"bracket","on":0}]}`)

func TestTheDialect(t *testing.T) {
	for path, want := range map[string]string{
		"$.north": `[[1,2]]`, "north[*]": `[1,2]`, "$.north.0": `[1]`, "$.north.[1]": `[2]`, "$.north.length": `[2]`, "$.gone.x": `[]`,
		"$.unit-price": `[4]`, "$['a b'].@type": `["T"]`, "$..n": `[1,"2",3]`, "$.items[::2].n": `[1,3]`, "$.items[-1:].n": `[3]`,
		"$[north,south][*]": `[1,2,3]`, "$['north','south'][*]": `[1,2,3]`, "$.items[-1].n": `[3]`, "$.items[(@.length-1)].n": `[3]`,
		"$.items[?(@.on)].n": `[1]`, "$.items[?(!@.on)].n": `["2",3]`, "$.items[?(@.n == 2)].name": `["Bolt"]`, "$.items[?(@.n === 2)]": `[]`,
		"$.items[?(@.n * 2 > 3 && @['name'] != 'Bolt')].n": `[3]`, "$.items[?(@.n > @root.limit)].n": `[3]`, "$.items[?(@.n < @parent.limit)].n": `[1]`,
		"$[?(@property.startsWith('fy'))]": `[5]`, "$.items[?(@property !== 0)].n": `["2",3]`, "$.items[?(@.name.length == 4)].n": `["2"]`,
		"$.items[?(@.name.match(/^b/i))].n": `["2",3]`, "$.items[?(/t$/.test(@.name))].n": `["2",3]`, "$.items[?(@.name.toLowerCase().indexOf('b') === 0)].n": `["2",3]`,
		"$.items[?(@.tags.includes('x'))].n": `[1]`, "$.items[?match(@.name, 'B.*')].n": `["2"]`, "$.items[?count(@.*) > 3].n": `[1]`,
		"$.items[0].tags^.n": `[1]`, "$['a b'].*~": `["@type"]`, "$.items[*].n.@string()": `["2"]`,
	} {
		if got, err := find(path, shop); err != nil || value.JSON(got) != want {
			t.Errorf("%s: got %s, %v; want %s", path, value.JSON(got), err, want)
		}
	}
}

func TestBadPathsNameThePosition(t *testing.T) {
	for path, want := range map[string]string{
		"$.items[":                       "position 9: expected a name",
		"$.items[?(@.n = 1)]":            "position 15: expected )",
		"$.items[?(@.n.eval('x'))]":      "expected one of the methods",
		"$[?(require('fs'))]":            "cannot call require",
		"$[?" + strings.Repeat("(", 999): "over a limit",
	} {
		if _, err := Compile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

// lazy is a document with one member that can be read, a list that cannot be read past its first item.
type lazy struct{}

func (lazy) Data() (any, error)         { return nil, fault.ErrDamaged }
func (lazy) Member(string) (any, error) { return lazyRows{}, nil }

type lazyRows struct{}

func (lazyRows) Items() iter.Seq2[any, error] {
	return func(yield func(any, error) bool) { _ = yield(shop, nil) && yield(nil, fault.ErrDamaged) }
}

func TestNoMoreIsReadThanIsAskedFor(t *testing.T) {
	path, _ := Compile("$.rows[*]['a b']")
	steps := ""
	err := path.Each(lazy{}, func(n *Node) bool {
		steps = n.Steps()
		return false
	})
	if err != nil || steps != ".rows[0]['a b']" {
		t.Errorf("got %s, %v", steps, err)
	}
	if _, err := find("$.rows[*]", lazy{}); !errors.Is(err, fault.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func FuzzPath(f *testing.F) {
	f.Add("$..items[?(@.n >= 2 && @.name.match(/b/) || length(@) == 1),0:2:1,'a']^~")
	f.Fuzz(func(t *testing.T, path string) {
		if len(path) > 100 {
			return
		}
		if _, err := find(path, shop); err != nil && !strings.Contains(err.Error(), "JSONPath") && !strings.Contains(err.Error(), "pattern") {
			t.Error(err)
		}
	})
}
