package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// JSON is what a probe finds in JSON, JSON Lines or YAML.
type JSON struct {
	Format string   `json:"format"`
	Type   string   `json:"type"`
	Lists  []List   `json:"lists"` // longest first
	Tree   []string `json:"tree"`  // a line for each path
}

// A List is a list of objects.
type List struct {
	Path   string   `json:"path"`
	Length int      `json:"length"`
	Keys   []string `json:"keys"` // that all of them have
}

// mostPaths bounds the paths that are followed, since data whose keys are ids has one for each value.
const mostPaths = 5000

// A dataPath sums up the values at one path, in which every index is [*].
type dataPath struct {
	path     string
	kinds    []string
	sample   string
	longest  int
	objects  int
	shared   []string // keys
	items    *dataPath
	children map[string]*dataPath
}

type dataSurvey struct{ paths []*dataPath }

func (s *dataSurvey) open(path string) *dataPath {
	s.paths = append(s.paths, &dataPath{path: path, children: map[string]*dataPath{}})
	return s.paths[len(s.paths)-1]
}

func probeJSON(format string, data any) (*JSON, error) {
	var survey dataSurvey
	root := survey.open("$")
	if err := survey.visit(root, data); err != nil {
		return nil, err
	}
	found := &JSON{Format: format, Type: root.typeName(), Lists: []List{}}
	for _, p := range survey.paths {
		if p.items != nil && p.items.objects > 0 {
			found.Lists = append(found.Lists, List{p.items.path, p.longest, p.items.shared})
		}
		if len(found.Tree) < mostListed {
			found.Tree = append(found.Tree, strings.TrimSpace(p.path+"  "+p.typeName()+" "+p.sample))
		}
	}
	slices.SortStableFunc(found.Lists, func(a, b List) int { return cmp.Compare(b.Length, a.Length) })
	found.Lists = found.Lists[:min(len(found.Lists), mostRows)]
	return found, nil
}

func (s *dataSurvey) visit(p *dataPath, v any) error {
	v = value.Plain(v)
	kind := kindOf(v)
	if !slices.Contains(p.kinds, kind) {
		p.kinds = append(p.kinds, kind)
	}
	if object, ok := v.(*value.Object); ok {
		return s.visitMembers(p, object)
	}
	if text, ok := v.(string); ok && p.sample == "" {
		p.sample = value.JSON(fmt.Sprintf("%.60s", text))
	} else if value.IsScalar(v) && p.sample == "" {
		p.sample = value.JSON(v)
	}
	length := 0
	for item, err := range value.Items(v) {
		if length++; p.items == nil {
			p.items = s.open(p.path + "[*]")
		}
		if err = cmp.Or(err, s.visit(p.items, item)); err != nil {
			return err
		}
	}
	p.longest = max(p.longest, length)
	return nil
}

func (s *dataSurvey) visitMembers(p *dataPath, object *value.Object) error {
	if p.objects++; p.objects == 1 {
		p.shared = append([]string{}, object.Keys()[:min(object.Len(), mostListed)]...)
	}
	p.shared = slices.DeleteFunc(p.shared, func(key string) bool { return !object.Has(key) })
	for key, member := range object.All() {
		if p.children[key] == nil && len(s.paths) < mostPaths {
			p.children[key] = s.open(p.path + pathStep(key))
		}
		if child := p.children[key]; child != nil {
			if err := s.visit(child, member); err != nil {
				return err
			}
		}
	}
	return nil
}

func kindOf(v any) string {
	switch v.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64, value.LongNumber:
		return "number"
	case *value.Object:
		return "object"
	}
	if value.IsList(v) {
		return "array"
	}
	return "null"
}

func (p *dataPath) typeName() string {
	array := fmt.Sprintf("array (%d)", p.longest)
	if p.items != nil {
		array += " of " + strings.Join(p.items.kinds, " or ")
	}
	return strings.Replace(strings.Join(p.kinds, " or "), "array", array, 1)
}

// pathStep writes one member of a JSONPath.
func pathStep(key string) string {
	isOther := func(r rune) bool { return r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }
	switch {
	case key != "" && key[0] > '9' && !strings.ContainsFunc(key, isOther):
		return "." + key
	case value.JSON(key) != `"`+key+`"` || strings.Contains(key, "'"):
		return "[" + value.JSON(key) + "]"
	}
	return "['" + key + "']"
}
