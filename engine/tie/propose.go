package tie

import (
	"context"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// Propose gives the ties that fit every example, best first and positions last, ranked by how many of the
// other documents they give a value in. For one example it adds ties that read more or less than was picked.
// Of a long sheet's column, the Value holds only the rows at the top and near the pick.
func Propose(ctx context.Context, examples []Example, others []*layout.Document) ([]*Tie, error) {
	examples = slices.Clone(examples)
	var abridged []*abridgement
	for i, e := range examples {
		a, err := abridge(e)
		if err != nil {
			return nil, err
		}
		if a != nil {
			examples[i].Document, abridged = a.short, append(abridged, a)
		}
	}
	ties, err := propose(ctx, examples, others)
	for _, a := range abridged {
		ties = slices.DeleteFunc(ties, func(t *Tie) bool { return a.misleads(ctx, t) })
	}
	return ties, err
}

func propose(ctx context.Context, examples []Example, others []*layout.Document) ([]*Tie, error) {
	for i := range examples {
		var err error
		if examples[i], err = resolve(examples[i]); err != nil || !examples[i].Absent && value.Trim(examples[i].Text) == "" {
			return nil, err
		}
	}
	s := newSearch(ctx, "", Guess{Type: "string"}, examples)
	if s.valued == 0 {
		return nil, nil
	}
	ties := s.fitting(others)
	if guess := GuessType("", readingsOf(examples)...); len(ties) == 0 && guess.Type != "string" {
		ties = newSearch(ctx, "", guess, examples).fitting(others)
	}
	if len(examples) == 1 {
		ties = append(ties, s.parts(others)...)
	}
	slices.SortStableFunc(ties, func(a, b *Tie) int { return a.group() - b.group() })
	said := map[string]bool{}
	return slices.DeleteFunc(ties, func(t *Tie) bool {
		repeated := said[t.Sentence]
		said[t.Sentence] = true
		return repeated
	}), context.Cause(ctx)
}

func readingsOf(examples []Example) (readings []Reading) {
	for _, e := range examples {
		if !e.Absent {
			readings = append(readings, Reading{Text: e.Text, Value: e.Value})
		}
	}
	return readings
}

func (t *Tie) group() int {
	switch {
	case t.Kind == Position:
		return 2
	case t.Part:
		return 1
	}
	return 0
}

// fitting gives a short list of the ties that fit all examples.
func (s *search) fitting(others []*layout.Document) []*Tie {
	ties := slices.DeleteFunc(s.judged(), func(t *Tie) bool { return !t.fitsAll() })
	ties = varied(ties, 3)
	s.tryOn(ties, others)
	ties = varied(ties, 2)
	for i, t := range ties {
		if t.Kind == Position {
			t.ID = ID(t.Value.Text, "value")
		}
		if slices.ContainsFunc(ties[:i], func(better *Tie) bool {
			return better != nil && better.Kind == t.Kind && (t.Kind == Position || t.wording != "")
		}) {
			ties[i] = nil
		}
	}
	return slices.DeleteFunc(ties, func(t *Tie) bool { return t == nil })
}

// parts gives the section or the column around the one example, and the dates, amounts and addresses in it.
func (s *search) parts(others []*layout.Document) (parts []*Tie) {
	w := s.examples[0]
	if hosts := sectionHosts(w, sightingsOf(w)); len(hosts) > 0 {
		if parts = append(parts, hosts[0]); w.Document.Kind == layout.KindPDF || strings.Contains(s.read(hosts[0], w.Document).Text, "\n") {
			parts = append(parts, s.pickedLine(hosts[0])...)
		}
	}
	eachTableCell(w, func(spot tableSpot) {
		if heads := spot.headers(); len(heads) > 0 {
			heading, _ := spot.rows[heads[0]].over(spot.cell.Col)
			column := columnTie(spot.rows[heads[0]], heading.Text)
			if !w.isIn(s.read(column, w.Document)) {
				parts = append(parts, confined(column, w.Document, spot.place)...)
			} else {
				parts = append(parts, column)
			}
		}
	})
	for _, t := range parts {
		t.Value = s.read(t, w.Document)
	}
	parts = slices.DeleteFunc(parts, func(t *Tie) bool { return t.Value.Text == "" })
	around := *s
	around.as, around.shape = Guess{Type: "json"}, nil
	around.tryOn(parts, others)
	for _, text := range shapesIn(w.Text) {
		inner := newSearch(s.ctx, "", s.as, []Example{{Document: w.Document, Place: w.Place, Text: text}})
		if inner.bound = s.bound; inner.shape != nil {
			ties := inner.fitting(others)
			parts = append(parts, slices.DeleteFunc(ties[:min(1, len(ties))], func(t *Tie) bool { return t.Kind == Position })...)
		}
	}
	for _, t := range parts {
		t.Part = true
	}
	return parts
}

// pickedLine gives the tie to the printed line of a section in which the pick starts.
func (s *search) pickedLine(host *Tie) []*Tie {
	const mostLines = 30
	w := s.examples[0]
	for line := 1; line <= mostLines; line++ {
		t := lineOf(host, line)
		text := fold(s.read(t, w.Document).Text)
		if text == "" {
			break
		}
		if strings.HasPrefix(w.folded, text) || strings.Contains(text, w.folded) {
			return []*Tie{t}
		}
	}
	return nil
}

// shapesIn lists the first few dates, sums of money and e-mail addresses that are a part of a text.
func shapesIn(text string) (found []string) {
	for _, s := range []*shape{dateShape, amountShape, emailShape} {
		count := 0
		for _, part := range s.within().FindAllString(text, -1) {
			if s == amountShape {
				part = strings.Trim(part, "()")
			}
			isSum := strings.ContainsAny(part, "$€£¥%") || len(part) > 4 && strings.ContainsAny(part, ",.") && isNumber(Reading{Text: part}) && !isDate(Reading{Text: part})
			if count < 2 && part != value.Trim(text) && (s == emailShape || s == amountShape && isSum || s == dateShape && isDate(Reading{Text: part})) {
				found, count = append(found, part), count+1
			}
		}
	}
	return found
}
