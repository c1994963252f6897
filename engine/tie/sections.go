package tie

import (
	"regexp"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// sectionHosts drafts a tie for the nearest two titled sections around each sighting.
func sectionHosts(w *wanted, seen []sighting) (hosts []*Tie) {
	titles := map[string]bool{}
	for _, at := range seen {
		for depth, section := range at.sections(w.Document) {
			if depth < 2 && !titles[section.Title] && !isWholeOf(w.Document, section) {
				titles[section.Title] = true
				hosts = append(hosts, sectionTie(section.Title, depth))
				hosts = append(hosts, firstTopicTie(section.Title, depth)...)
			}
		}
	}
	return hosts
}

// isWholeOf reports whether a section's heading is only the document's title.
func isWholeOf(doc *layout.Document, section *layout.Section) bool {
	outline, _ := doc.Outline() // it gave the section
	return len(outline) == 1 && outline[0] == section && section.Number == ""
}

// headingNamed gives the section that has a text as its heading, or nil.
func headingNamed(doc *layout.Document, text string) *layout.Section {
	if doc.Kind == layout.KindWorkbook || doc.Kind == layout.KindJSON || doc.Kind == layout.KindXML {
		return nil
	}
	level, _ := doc.Outline() // without an outline nothing is a heading
	for len(level) > 0 {
		var next []*layout.Section
		for _, section := range level {
			if strings.TrimRight(section.Heading, ".: ") == strings.TrimRight(text, ".: ") {
				return section
			}
			next = append(next, section.Children...)
		}
		level = next
	}
	return nil
}

func sectionTie(title string, depth int) *Tie {
	return &Tie{Kind: Section, ID: ID(title, "text"), Sentence: "the text under the heading " + quote(title), anchor: title, marked: depth == 0,
		step: value.NewObject("kind", "section", "selector", exactly(title)), score: scoreSection - 12*float64(depth)}
}

// firstTopicTie reads "Governing Law and Venue" by "Governing Law", alone or with any other topic after it.
func firstTopicTie(title string, depth int) []*Tie {
	end := len(title)
	for _, joint := range []string{" and ", " AND ", " & ", "; ", ", "} {
		if at := strings.Index(title, joint); at > 0 {
			end = min(end, at)
		}
	}
	if end == len(title) {
		return nil
	}
	t := sectionTie(title[:end], depth)
	t.step.Set("selector", "^"+Escape(title[:end])+`(?:$|[,;] | and | & )`)
	t.Sentence, t.score = t.Sentence+", alone or with other topics", t.score-1
	return []*Tie{t}
}

// sections gives the titled sections around a sighting, from the innermost out.
func (s sighting) sections(doc *layout.Document) (around []*layout.Section) {
	if !s.prose {
		return nil
	}
	// The rest of the line tells this sighting from others. What comes before may be the heading itself.
	rest := strings.ToValidUTF8(s.view.String[s.start:min(s.line().end, s.start+200)], "")
	phrase, err := regexp.Compile(Escape(strings.ReplaceAll(rest, "\t", " ")))
	if err != nil {
		return nil
	}
	found, _ := doc.Sections(layout.SectionQuery{Containing: phrase}) // the prose was read without fault
	earlier := strings.Count(s.view.String[:s.start], rest)
	if len(found.Clauses) == 0 {
		return nil
	}
	for section := found.Clauses[min(earlier, len(found.Clauses)-1)].Section; section != nil; section = section.Parent {
		if section.Title != "" {
			around = append(around, section)
		}
	}
	return around
}
