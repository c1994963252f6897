package tie

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// What a tie scores for its kind, and what it gains or loses for its merits.
const (
	scorePath      = 110
	scoreLabel     = 100
	scoreTableCell = 92
	scoreSection   = 80
	scorePhrase    = 60
	scoreCounted   = 42 // the second such label, or a table's first row
	scoreShape     = 25 // the only e-mail address of the document
	scorePosition  = 0

	gainNamed       = 20 // its label is the field's name
	gainFound       = 30 // it gives a value in all other documents
	lossRivals      = 14 // later matches give other values
	lossAlternation = 12 // the examples have different labels or headings
)

// mostDraftedFrom is about how many examples suggest ties. All of them judge the ties.
const mostDraftedFrom = 12

// longSheetText is the length from which a workbook's neighbouring cells are data, too dear to try as wording.
const longSheetText = 200_000

// A verdict is how a tie did on one example.
type verdict uint8

const (
	silent verdict = iota // nothing, where there is a value
	right
	rightlySilent
	wrong
)

// A search looks for the ties of one field, of one type.
type search struct {
	ctx      context.Context
	name     string
	as       Guess
	examples []*wanted
	valued   int    // how many examples have a value
	shape    *shape // of every value, or nil
	wraps    bool   // lines break inside paragraphs, as in plain text
	onTrial  bool   // the type names a locale that nobody asked for
	bound    map[stepRun]any
}

type stepRun struct {
	doc  *layout.Document
	step string
}

func newSearch(ctx context.Context, name string, as Guess, examples []Example) *search {
	s := &search{ctx: ctx, name: name, as: as, bound: map[stepRun]any{}}
	for _, example := range examples {
		s.examples = append(s.examples, newWanted(example, as))
		s.wraps = s.wraps || example.Document.Kind == layout.KindText
	}
	s.valued = len(s.texts())
	switch as.Type {
	case "date":
		s.shape = dateShape
	case "number":
		s.shape = amountShape
	case "string":
		if s.shape = shapeOf(s.texts()); s.shape == amountShape && namesCode(name) && all(s.texts(), codeShape.is) {
			s.shape = codeShape
		}
	}
	return s
}

func (s *search) texts() (texts []string) {
	for _, w := range s.examples {
		if !w.Absent {
			texts = append(texts, value.Trim(w.Text))
		}
	}
	return texts
}

// run gives what a step binds. A step that does not suit a document binds nothing.
func (s *search) run(step *value.Object, doc *layout.Document) any {
	key := stepRun{doc, value.JSON(step)}
	bound, known := s.bound[key]
	if !known && s.ctx.Err() == nil {
		bound, _ = runStep(step, doc, true)
		s.bound[key] = bound
	}
	return bound
}

func (s *search) read(t *Tie, doc *layout.Document) Reading {
	bound := s.run(t.step, doc)
	if bound == nil {
		return Reading{}
	}
	reading, _ := t.reading(s.ctx, bound)
	return reading
}

// field gives the value that a record would have.
func (s *search) field(t *Tie, doc *layout.Document) (any, *value.Origin, error) {
	bound := s.run(t.step, doc)
	if bound == nil {
		return nil, nil, nil
	}
	return t.mapped(s.ctx, bound, s.as)
}

// drafts gives the ties that the examples suggest. Wording that only one of several examples has is an accident.
func (s *search) drafts() (drafts []*Tie) {
	seen, votes := map[string]bool{}, map[string]int{}
	for i, w := range s.examples {
		if w.Absent || i%(1+s.valued/mostDraftedFrom) > 0 && i > mostDraftedFrom {
			continue
		}
		voted := map[string]bool{}
		for _, t := range s.draftsFrom(w) {
			if !voted[t.wording] {
				voted[t.wording] = true
				votes[t.wording]++
			}
			if key := t.key(); !seen[key] && !strings.Contains(t.step.Text("selector"), "{{") {
				seen[key], drafts = true, append(drafts, t)
			}
		}
	}
	drafts = slices.DeleteFunc(drafts, func(t *Tie) bool { return t.wording != "" && votes[t.wording] < min(2, s.valued) })
	worth := func(t *Tie) float64 { return t.score + 100*float64(votes[t.wording]) }
	slices.SortStableFunc(drafts, func(a, b *Tie) int { return cmp.Compare(worth(b), worth(a)) })
	return append(s.mostPromising(drafts), s.positions()...)
}

// mostPromising bounds the drafts of each kind that copy wording, as every one costs a search of each document.
func (s *search) mostPromising(drafts []*Tie) []*Tie {
	most, counts := 120, map[string]int{}
	if s.valued == 1 {
		most = 12
	}
	return slices.DeleteFunc(drafts, func(t *Tie) bool {
		if t.wording != "" {
			counts[t.Kind]++
		}
		return t.wording != "" && counts[t.Kind] > most
	})
}

func (s *search) draftsFrom(w *wanted) []*Tie {
	seen := sightingsOf(w)
	cells, guessFrom := tableHosts(w), seen
	if w.Place.Cell != "" && slices.ContainsFunc(cells, func(t *Tie) bool { return t.score > scoreLabel }) {
		guessFrom = nil // a picked cell's row and column say all, and each guess at a label walks the whole sheet
	}
	var drafts []*Tie
	for _, host := range slices.Concat(pathHosts(w), s.labelHosts(w, guessFrom), cells, sectionHosts(w, seen)) {
		drafts = append(drafts, s.narrowings(host, w)...)
	}
	if w.Document.Kind == layout.KindWorkbook && len(drafts) > 0 && len(seen) > 0 && len(seen[0].view.String) > longSheetText {
		return drafts
	}
	return slices.Concat(drafts, s.phrases(seen), s.passages(w))
}

// judged gives every draft with its verdicts, best first.
func (s *search) judged() []*Tie {
	ties := s.drafts()
	for _, t := range ties {
		s.judge(t)
	}
	for _, t := range s.alternations(ties) {
		s.judge(t)
		ties = append(ties, t)
	}
	rank(ties)
	return ties
}

func rank(ties []*Tie) {
	slices.SortStableFunc(ties, func(a, b *Tie) int { return cmp.Compare(b.score, a.score) })
}

func (s *search) judge(t *Tie) {
	t.verdicts = make([]verdict, len(s.examples))
	rivals := false
	for i, w := range s.examples {
		got, origin, err := s.field(t, w.Document)
		switch {
		case err == nil && got == nil && w.Absent:
			t.verdicts[i] = rightlySilent
		case err == nil && got == nil:
		case err == nil && !w.Absent && w.equals(got):
			t.verdicts[i], rivals = right, rivals || origin != nil && origin.Candidates > 1
		default:
			t.verdicts[i] = wrong
		}
	}
	if t.Kind != Phrase {
		t.score += gainNamed * likeness(s.name, t.anchor)
	}
	if t.phrase != "" && t.count(wrong) == 0 && t.count(right) > 0 {
		t.score -= min(lossRivals, 4*s.echoes(t.phrase))
	}
	if rivals {
		t.score -= lossRivals
	}
	if rivals && t.Kind == Phrase && t.anchor == "" {
		clear(t.verdicts) // a shape alone says nothing of which one is meant
	}
}

func (t *Tie) count(v verdict) (n int) {
	for _, own := range t.verdicts {
		if own == v {
			n++
		}
	}
	return n
}

func (t *Tie) fitsAll() bool { return t.count(wrong)+t.count(silent) == 0 }

// tryOn counts the other documents in which each tie gives a value of the examples' sort, and ranks by that.
func (s *search) tryOn(ties []*Tie, others []*layout.Document) {
	for _, t := range ties {
		if at := slices.Index(t.verdicts, right); at >= 0 {
			t.Value = s.read(t, s.examples[at].Document)
		}
		for _, doc := range others {
			got, _, _ := s.field(t, doc)
			if t.Tried++; got != nil && (s.as.Type != "string" || s.shape == nil || s.shape.within().MatchString(value.Text(got))) {
				t.Found++
			}
		}
		t.score += t.foundGain()
	}
	rank(ties)
}

func (t *Tie) foundGain() float64 { return gainFound * float64(t.Found) / float64(max(1, t.Tried)) }

// varied keeps the best few ties of each kind.
func varied(ties []*Tie, each int) (kept []*Tie) {
	counts := map[string]int{}
	for _, t := range ties {
		if counts[t.Kind]++; counts[t.Kind] <= each {
			kept = append(kept, t)
		}
	}
	return kept
}
