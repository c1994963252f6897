package studio

import (
	"testing"

	"github.com/ocw-doc/ocw-doc/engine"
)

type offered struct {
	Chain   []struct{ Kind, Selector string }
	Value   any
	Found   int
	FitsAll bool
}

func clauses(headings map[string]string) map[string][]byte {
	content := map[string][]byte{}
	for name, heading := range headings {
		content[name+".md"] = []byte("## Fees\n\nNone are due.\n\n## " + heading + "\n\n" + name + " decides.\n\n## Notices\n\nIn writing.\n")
	}
	return content
}

func TestAMendKeepsEveryValueThatWasFound(t *testing.T) {
	s := startOn(t, engine.Options{}, clauses(map[string]string{"Ohio": "Governing Law", "Utah": "Choice of Law", "Iowa": "Jurisdiction"}))
	_, source := s.show("file:Iowa.md")
	var also []object
	for _, state := range []string{"Ohio", "Utah"} {
		also = append(also, object{"document": state + ".md", "place": object{"text": state + " decides."}})
	}
	best := must[[]offered](s, "pick", object{"source": source, "place": object{"text": "Iowa decides."}, "also": also})[0]
	if !best.FitsAll || best.Found != 2 {
		t.Errorf("the best offer is %+v", best)
	}
}

func TestAHeadingOfTwoTopicsFindsTheFirstAlone(t *testing.T) {
	s := startOn(t, engine.Options{}, clauses(map[string]string{"Ohio": "Governing Law", "Utah": "Governing Law; Courts", "Iowa": "Governing Law and Venue"}))
	_, source := s.show("file:Iowa.md")
	best := must[[]offered](s, "pick", object{"source": source, "element": object{"text": "Iowa decides."}})[0]
	if best.Chain[0].Kind != "section" || best.Value != "Iowa decides." || best.Found != 2 {
		t.Errorf("the best offer is %+v", best)
	}
}
