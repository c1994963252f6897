package tie

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// A Field is what [Fit] made of some examples.
type Field struct {
	Guess
	Ties   []*Tie   // the first that gives a value counts; none if the field could not be learnt
	Missed []int    // the examples for which the ties give nothing, though there is a value
	Why    string   // why there are no ties
	Notes  []string // what a person should check
}

// Rule gives the mapping rule over the steps of the field's ties, which have these ids.
func (f *Field) Rule(ids []string) *value.Object {
	if len(f.Ties) == 1 {
		return rule(ids[0]+f.Ties[0].member, slices.Concat(f.Ties[0].transforms, f.Transforms))
	}
	from := make([]any, len(ids))
	for i, id := range ids {
		from[i] = id
	}
	return rule(from, append([]any{op("coalesce")}, f.Transforms...))
}

// Fit chooses the type and the ties of a named field. They give no wrong value for any example.
// locale, which may be "", settles dates and numbers that the examples leave open.
func Fit(ctx context.Context, name string, examples []Example, others []*layout.Document, locale string) (Field, error) {
	readings := readingsOf(examples)
	if len(readings) == 0 {
		return Field{Why: "no example has a value for it"}, nil
	}
	var best Field
	var first *search
	var firstTies []*Tie
	for _, as := range typesToTry(name, readings, locale) {
		s := newSearch(ctx, name, as, examples)
		s.onTrial = slices.ContainsFunc(as.Transforms, func(t any) bool {
			transform, _ := t.(*value.Object)
			return transform.Has("locale") && transform.Text("locale") != locale
		})
		if first != nil {
			s.bound = first.bound
		}
		ties := s.judged()
		if first == nil {
			first, firstTies = s, ties
		}
		if field := s.choose(ties, others); field.beats(best) {
			best = field
		}
		if len(best.Ties) > 0 && len(best.Missed) == 0 && best.Ties[0].Kind != Position {
			break
		}
	}
	if len(best.Ties) == 0 {
		best.Why = first.whyNot(firstTies)
	} else if best.Type == "string" && first.as.Type != "string" && best.respell == nil {
		best.Notes = append(best.Notes, "it is kept as text, since the documents do not show how to read it as a "+first.as.Type+"; a locale may settle that")
	}
	return best, context.Cause(ctx)
}

func (f *Field) beats(other Field) bool {
	if len(f.Ties) == 0 || len(other.Ties) == 0 {
		return len(f.Ties) > 0
	}
	return len(f.Missed) < len(other.Missed) || len(f.Missed) == len(other.Missed) && other.Ties[0].Kind == Position && f.Ties[0].Kind != Position
}

// typesToTry starts with the type that the values look like, and goes on to other ways in which a document may write them.
func typesToTry(name string, readings []Reading, locale string) []Guess {
	guess := GuessType(name, readings...)
	as := func(fieldType string, transforms ...any) Guess {
		return Guess{Type: fieldType, Reason: guess.Reason, Transforms: transforms}
	}
	types := []Guess{guess}
	switch guess.Type {
	case "date", "datetime":
		if locale != "" {
			types = []Guess{as(guess.Type, op("date", "locale", locale))}
		}
		types = append(types, as(guess.Type, op("date", "locale", "en-GB")), as(guess.Type, op("date", "locale", "en-US")))
	case "number":
		if locale != "" {
			types = append(types, as("number", op("number", "locale", locale)))
		}
		types = append(types, as("number", op("number", "locale", "en-US")), as("number", op("number", "locale", "de-DE")), as("number", op("percent")), as("number"),
			Guess{Type: "date", Reason: "it is a spreadsheet's number for a day", respell: serialDay})
		if namesCode(name) {
			types = append([]Guess{{Type: "string", Reason: codeReason, respell: bareDigits}}, types...)
		}
	case "string":
		types = append(types, as("string", op("replace", "pattern", `,?\s*\n\s*`, "replacement", ", ")), Guess{Type: "string", Reason: guess.Reason, anyCommas: true})
		if all(readings, isNumber) { // a spreadsheet drops the zeros of 00417
			types = append(types, as("number"))
		}
		return types
	}
	return append(types, Guess{Type: "string", Reason: "it is text"})
}

// serialDay spells the number of a day, as a spreadsheet saves a date that has lost its format.
func serialDay(text string) string {
	const first, last = 10_000, 80_000 // 1927 to 2119
	day, err := strconv.Atoi(text)
	if err != nil || day < first || day > last {
		return text
	}
	return time.Date(1899, time.December, 30+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// bareDigits undoes what a spreadsheet does to a code that it takes for a number: 36,068 or 36068.0.
func bareDigits(text string) string {
	return lettersOf(strings.TrimSuffix(strings.TrimSuffix(text, ".0"), ",0"))
}

// choose takes the best tie that fits all examples, or else a few that do so together.
func (s *search) choose(judged []*Tie, others []*layout.Document) Field {
	sound := slices.DeleteFunc(slices.Clone(judged), func(t *Tie) bool { return t.count(wrong) > 0 || !s.isSound(t) })
	whole := varied(slices.DeleteFunc(slices.Clone(sound), func(t *Tie) bool { return !t.fitsAll() }), 8)
	s.tryOn(whole, others)
	field := Field{Guess: s.as, Ties: whole[:min(1, len(whole))]}
	if len(whole) == 0 || whole[0].Kind == Position {
		together := cover(slices.DeleteFunc(slices.Clone(sound), func(t *Tie) bool {
			return t.Warning != "" || t.score < scoreCounted+10 || len(t.transforms) > 0 && t.count(right) < s.valued-1
		}))
		if len(together) > 1 && slices.ContainsFunc(together, func(t *Tie) bool { return len(t.transforms) > 0 }) {
			together = together[:1] // one rule cannot transform each of its sources in its own way
		}
		if missed := missedBy(together); len(together) > 0 && (len(missed) == 0 || len(whole) == 0 && 2*len(missed) < s.valued) {
			s.tryOn(together, others)
			field.Ties, field.Missed = together, missed
		}
	}
	if len(field.Ties) == 0 || s.isUndecided(field.Ties) || s.onlyDodges(field, judged) {
		return Field{}
	}
	field.Ties = slices.Concat(field.Ties, s.fallback(field.Ties, sound))
	field.Transforms = slices.Concat(s.as.Transforms, s.settled(field.Ties))
	field.Notes = s.notes(field.Ties[0], whole, others)
	return field
}

// onlyDodges reports whether a far better tie gives as many examples, and is ruled out by one that it contradicts.
// That example is probably a slip, and the chosen ties fit only by the chance of giving nothing there.
func (s *search) onlyDodges(field Field, judged []*Tie) bool {
	const farBetter = 15
	chosen := field.Ties[0]
	return slices.ContainsFunc(judged, func(t *Tie) bool {
		return t.count(wrong) > 0 && t.count(right) >= s.valued-len(field.Missed) && t.score > chosen.score-chosen.foundGain()+farBetter
	})
}

func missedBy(ties []*Tie) (missed []int) {
	for i := 0; len(ties) > 0 && i < len(ties[0].verdicts); i++ {
		if all(ties, func(t *Tie) bool { return t.verdicts[i] == silent }) {
			missed = append(missed, i)
		}
	}
	return missed
}

// eachRight visits what the ties read in each example that they fit.
func (s *search) eachRight(ties []*Tie, visit func(w *wanted, reading Reading, field any)) {
	for i, w := range s.examples {
		if at := slices.IndexFunc(ties, func(t *Tie) bool { return t.verdicts[i] == right }); at >= 0 {
			field, _, _ := s.field(ties[at], w.Document)
			visit(w, s.read(ties[at], w.Document), field)
		}
	}
}

// isUndecided reports whether a locale that is on trial fits only because the examples have two readings themselves.
func (s *search) isUndecided(ties []*Tie) bool {
	if !s.onTrial {
		return false
	}
	decided := false
	s.eachRight(ties, func(w *wanted, reading Reading, _ any) {
		meanings := meaningsOf(reading.storedText(), s.as.Type)
		decided = decided || len(meanings) > 0 && !all(meanings, w.equals) || len(meanings) == 1 && strings.ContainsAny(reading.Text, "/.,")
	})
	return !decided
}

// settled gives the transforms that keep other documents in step with the examples:
// the order of day and month that these show, and one line for text that wraps.
func (s *search) settled(ties []*Tie) []any {
	locales, wraps, keepsLines := map[string]bool{}, s.wraps && s.shape == nil, false
	s.eachRight(ties, func(w *wanted, reading Reading, field any) {
		keepsLines = keepsLines || strings.Contains(value.Trim(w.Text), "\n")
		wraps = wraps || value.Text(field) != value.Collapse(value.Text(field))
		parts := strings.FieldsFunc(reading.storedText(), func(r rune) bool { return r == '/' || r == '-' })
		if s.as.Type != "date" || len(parts) != 3 || len(parts[0]) > 2 || len(parts[1]) > 2 {
			return
		}
		day, _ := strconv.Atoi(value.Text(field)[len("2006-01-"):])
		a, _ := strconv.Atoi(parts[0])
		if b, _ := strconv.Atoi(parts[1]); a != b {
			locales[map[bool]string{true: "en-GB", false: "en-US"}[a == day]] = true
		}
	})
	if s.as.Type == "string" && wraps && !keepsLines {
		return []any{op("replace", "pattern", `\s+`, "replacement", " "), op("trim")}
	}
	for locale := range locales {
		if len(locales) == 1 && len(s.as.Transforms) == 0 {
			return []any{op("date", "locale", locale)}
		}
	}
	return nil
}

// notes warns of a weak tie, and of another that the examples cannot tell from the chosen one.
func (s *search) notes(chosen *Tie, fitting []*Tie, others []*layout.Document) (notes []string) {
	if chosen.Warning != "" {
		notes = append(notes, chosen.Warning)
	}
	if s.as.anyCommas {
		notes = append(notes, "the documents lack some of the examples' commas, and so will the records")
	}
	for _, rival := range fitting {
		if rival.Kind != chosen.Kind || rival.Kind == Phrase || strings.EqualFold(rival.anchor, chosen.anchor) || rival.score < chosen.score-5 {
			continue
		}
		note := "the examples also fit " + rival.Sentence
		for _, doc := range others {
			if a, b := s.read(chosen, doc).Text, s.read(rival, doc).Text; a != b && a != "" && b != "" {
				return append(notes, fmt.Sprintf("%s, which differs in %s; add that file as an example", note, doc.Name))
			}
		}
		return append(notes, note+"; if the two can differ, add an example in which they do")
	}
	return notes
}

// whyNot names the example that stands in the way of the best tie.
func (s *search) whyNot(judged []*Tie) string {
	var best *Tie
	for _, t := range judged {
		if t.count(right) > 0 && (best == nil || t.count(right) > best.count(right)) {
			best = t
		}
	}
	for _, w := range s.examples {
		if !w.Absent && len(sightingsOf(w)) == 0 && len(pathHosts(w)) == 0 {
			why := fmt.Sprintf("%s is not in %s", quote(w.Text), w.Document.Name)
			if best != nil && s.read(best, w.Document).Text != "" {
				why += fmt.Sprintf(", where %s is %s", best.Sentence, quote(s.read(best, w.Document).Text))
			}
			return why
		}
	}
	if best == nil || best.count(wrong) == 0 {
		return "its values are in the documents, but share no label, heading, table, wording or position"
	}
	w := s.examples[slices.Index(best.verdicts, wrong)]
	why := fmt.Sprintf("%s fits %d of the examples, but in %s it is %s", best.Sentence, best.count(right), w.Document.Name, quote(s.read(best, w.Document).Text))
	if w.Absent {
		return why + ", where the example is blank"
	}
	return why + ", and the example says " + quote(w.Text)
}
