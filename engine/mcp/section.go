package mcp

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// sectionsOf gives the text of the sections that a name fits best, each under its path in the outline.
func sectionsOf(doc *layout.Document, name string) (string, error) {
	outline, err := doc.Outline()
	if err != nil {
		return "", err
	}
	chosen := bestSections(outline, plainHeading(name))
	if chosen == nil {
		advice := "see the outline"
		for _, section := range doc.NearestSections(name, 3) {
			advice += ", or try " + section.Heading
		}
		return "", fmt.Errorf("it has no section %q; %s", name, advice)
	}
	headings := make([]string, len(chosen))
	for i, section := range chosen {
		headings[i] = regexp.QuoteMeta(section.Heading)
	}
	slices.Sort(headings)
	pattern, err := regexp.Compile("^(?:" + strings.Join(slices.Compact(headings), "|") + ")$")
	if err != nil {
		return "", err
	}
	found, err := doc.Sections(layout.SectionQuery{Heading: pattern})
	bodies := map[*layout.Section]string{}
	for _, clause := range found.Clauses {
		bodies[clause.Section] = clause.Text
	}
	var text strings.Builder
	for _, section := range chosen {
		fmt.Fprintf(&text, "## %s\n\n%s\n\n", section.Path(), bodies[section])
	}
	return text.String(), err
}

// bestSections tries the whole heading, title or number first, and then a part of the title.
func bestSections(outline []*layout.Section, name string) []*layout.Section {
	word, rest, _ := strings.Cut(name, " ")
	number := name
	if slices.Contains([]string{"section", "clause", "article", "§"}, word) {
		number = rest
	}
	exact := func(s *layout.Section) bool {
		own := plainHeading(s.Number)
		return slices.Contains([]string{plainHeading(s.Heading), plainHeading(s.Title), plainHeading(s.Number + " " + s.Title), own}, name) ||
			own == number || strings.HasSuffix(own, " "+number)
	}
	partly := func(s *layout.Section) bool { return strings.Contains(plainHeading(s.Title), name) }
	if name == "" || number == "" {
		return nil
	}
	if found := outermost(outline, exact); found != nil {
		return found
	}
	return outermost(outline, partly)
}

func outermost(sections []*layout.Section, fits func(*layout.Section) bool) (found []*layout.Section) {
	for _, section := range sections {
		if fits(section) {
			found = append(found, section)
		} else {
			found = append(found, outermost(section.Children, fits)...)
		}
	}
	return found
}

func plainHeading(text string) string {
	return strings.ReplaceAll(strings.Trim(value.Collapse(strings.ToLower(text)), "#.: "), ". ", " ")
}
