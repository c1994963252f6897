package pick

import (
	"context"

	"github.com/ocw-doc/ocw-doc/engine/tie"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// An Offer is one way to read what was picked.
type Offer struct {
	Chain    Chain  `json:"chain"`
	Name     string `json:"name"`
	Sentence string `json:"sentence"` // what the value is tied to
	Warning  string `json:"warning,omitempty"`
	Found    int    `json:"found"` // of the other documents that were tried
	Tried    int    `json:"tried"`
	// Member and Transform lead from what the step binds to the value.
	Member    string `json:"member,omitempty"`
	Transform []any  `json:"transform,omitempty"`
	// FitsAll is set when it reads every example, and not only the first.
	FitsAll bool `json:"fitsAll"`

	Reading
	Guess Guess `json:"guess"`
}

// A Guess is the type that a field might have.
type Guess struct {
	Type      string `json:"type"`
	Reason    string `json:"reason"`
	Transform []any  `json:"transform,omitempty"`
}

// GuessType guesses from the values that a name has had. take is that of the step that binds it.
func GuessType(name, take string, values []any) Guess {
	if take == "attr:href" || take == "attr:src" {
		return Guess{"url", "it is a link, which is made absolute", []any{value.NewObject("op", "absoluteUrl")}}
	}
	var readings []tie.Reading
	for _, v := range values {
		if !value.Absent(v) && !value.IsScalar(v) {
			return Guess{Type: "json", Reason: "it is a list or an object"}
		}
		if text := value.Text(v); text != "" {
			readings = append(readings, tie.Reading{Text: text, Value: v})
		}
	}
	guess := tie.GuessType(name, readings...)
	return Guess{guess.Type, guess.Reason, guess.Transforms}
}

// Try makes an offer of a chain that was written elsewhere.
func Try(doc *layout.Document, chain Chain, name, sentence string) Offer {
	offer := Offer{Chain: chain, Name: tie.ID(name, "value"), Sentence: sentence, Reading: Read(doc, chain)}
	values := []any{offer.Value}
	if list, ok := offer.Value.([]any); ok && len(chain) > 1 && chain[0].Bool("many") { // a record for each
		values = list
	}
	offer.Guess = GuessType(offer.Name, chain[len(chain)-1].Text("take"), values)
	return offer
}

// Ties offers the ties that read the first example, checked against the other documents.
// Those that read the further examples too come first.
func Ties(ctx context.Context, examples []tie.Example, others []*layout.Document) ([]Offer, error) {
	offers := []Offer{}
	seen := map[string]bool{}
	for _, wanted := range [][]tie.Example{examples, examples[:1]}[:min(len(examples), 2)] {
		ties, err := tie.Propose(ctx, wanted, others)
		if err != nil {
			return nil, err
		}
		for _, t := range ties {
			if key := value.JSON([]any{t.Step("v"), t.Rule("v")}); !seen[key] {
				seen[key] = true
				offers = append(offers, offerOf(examples[0].Document, t, len(wanted) == len(examples)))
			}
		}
	}
	return offers, nil
}

func offerOf(doc *layout.Document, t *tie.Tie, fitsAll bool) Offer {
	const id = "v"
	rule, guess := t.Rule(id), tie.GuessType(t.ID, t.Value)
	offer := Offer{Chain: Chain{t.Step(id).Without("id")}, Name: t.ID, Sentence: t.Sentence, Warning: t.Warning, Found: t.Found, Tried: t.Tried,
		Member: rule.Text("from")[len(id):], Transform: rule.List("transform"), FitsAll: fitsAll,
		Reading: Reading{Value: cut(t.Value.Text, mostLetters), Count: 1, Origins: []*value.Origin{}, Nodes: []int{}},
		Guess:   Guess{guess.Type, guess.Reason, guess.Transforms}}
	if t.Value.Origin != nil {
		offer.note(t.Value.Origin)
	}
	if doc.Kind == layout.KindHTML {
		offer.Nodes = offer.Chain.nodes(doc, offer.Origins)
	}
	return offer
}
