package opc

import (
	"net/url"
	"path"
	"strings"
)

// A Relationship leads from one part to another, or to an address outside the package.
type Relationship struct {
	ID       string
	Type     string // the last segment of the type's URI: "worksheet", "slideLayout", "hyperlink"
	Target   string // a part's full name; for an external target, the address as written
	External bool
}

// Relationships are those of one part. The zero value is empty.
type Relationships struct {
	All  []Relationship // in stored order
	byID map[string]int
}

// ByID gives a relationship, or the zero one.
func (r Relationships) ByID(id string) Relationship {
	if i, ok := r.byID[id]; ok {
		return r.All[i]
	}
	return Relationship{}
}

// Part names the first part of a type, or gives "".
func (r Relationships) Part(kind string) string {
	for _, related := range r.All {
		if related.Type == kind && !related.External {
			return related.Target
		}
	}
	return ""
}

// Relationships reads those of a part, or with "" those of the package. A part may have none.
func (p *Package) Relationships(part string) (Relationships, error) {
	folder, file := path.Split(key(part))
	name := folder + "_rels/" + file + ".rels"
	if !p.Has(name) {
		return Relationships{}, nil
	}
	found := Relationships{byID: map[string]int{}}
	err := p.Scan(name, func(x *Scanner) {
		for x.Child(1) {
			kind := x.AttrText("Type")
			related := Relationship{ID: x.AttrText("Id"), Type: kind[strings.LastIndexByte(kind, '/')+1:],
				Target: x.AttrText("Target"), External: string(x.Attr("TargetMode")) == "External"}
			if !related.External {
				related.Target = p.resolve(folder, related.Target)
			}
			found.byID[related.ID] = len(found.All)
			found.All = append(found.All, related)
		}
	})
	return found, err
}

func (p *Package) resolve(folder, target string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if strings.HasPrefix(target, "/") {
		folder = ""
	}
	name := path.Join("/", folder, target)[1:]
	if plain, err := url.PathUnescape(name); err == nil && !p.Has(name) {
		return plain
	}
	return name
}

// Main names an Office package's main part. It gives usual if the package does not say.
func (p *Package) Main(usual string) (string, error) {
	related, err := p.Relationships("")
	if name := related.Part("officeDocument"); p.Has(name) {
		return name, nil
	}
	return usual, err
}
