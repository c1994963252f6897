package pdf

import (
	"slices"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/pdf/internal/object"
)

// A tagTree finds the heading level of marked content in a tagged PDF (ISO 32000, 14.7).
type tagTree struct {
	roles   object.Index
	parents map[int]object.Value // for each page's key, the element of each of its marks
	levels  map[object.Identity]uint8
}

func (r *reader) readTags() *tagTree {
	root := r.catalog.Get("StructTreeRoot")
	t := &tagTree{roles: root.Get("RoleMap").Index(), parents: map[int]object.Value{}, levels: map[object.Identity]uint8{}}
	walkTree(root.Get("ParentTree"), "Nums", func(key, elements object.Value) {
		if elements.Kind() == object.Array {
			t.parents[key.Int()] = elements
		}
	})
	return t
}

// walkTree visits the entries of a name tree or a number tree, whose leaves keep them under key.
func walkTree(root object.Value, key string, visit func(key, v object.Value)) {
	seen := map[object.Identity]bool{}
	var walk func(node object.Value, depth int64)
	walk = func(node object.Value, depth int64) {
		if seen[node.Identity()] || depth > limits.PDFNesting.Max {
			return
		}
		seen[node.Identity()] = true
		var name object.Value
		named := false
		for item := range node.Get(key).Items() {
			if named = !named; named {
				name = item
			} else {
				visit(name, item)
			}
		}
		for kid := range node.Get("Kids").Items() {
			walk(kid, depth+1)
		}
	}
	walk(root, 0)
}

func headingLevel(role string) uint8 {
	switch {
	case len(role) == 2 && role[0] == 'H' && role[1] >= '1' && role[1] <= '6':
		return role[1] - '0'
	case role == "H":
		return 1
	}
	return 0
}

// taggedLevel gives the heading level of the page's marked content with that id.
func (p *painter) taggedLevel(id int) uint8 {
	if p.depth > 0 { // a form numbers its marks apart
		return 0
	}
	if p.elements == nil {
		p.elements = []object.Value{}
		if key := p.node.dict.Get("StructParents"); key.Exists() {
			p.elements = slices.AppendSeq(p.elements, p.tags().parents[key.Int()].Items())
		}
	}
	if id < 0 || id >= len(p.elements) {
		return 0
	}
	return p.tags().level(p.elements[id], 3)
}

// level looks through a few spans and links to the block that holds them.
func (t *tagTree) level(element object.Value, climbs int) uint8 {
	level, known := t.levels[element.Identity()]
	if known {
		return level
	}
	role := element.Get("S").Name()
	if mapped := t.roles.Get([]byte(role)); headingLevel(role) == 0 && mapped.Exists() {
		role = mapped.Name()
	}
	switch role {
	case "Span", "Link", "NonStruct", "Lbl", "Em", "Strong":
		if climbs > 0 {
			level = t.level(element.Get("P"), climbs-1)
		}
	default:
		level = headingLevel(role)
	}
	return remember(&t.levels, element.Identity(), level)
}
