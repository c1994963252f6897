package engine_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/ocw-doc/ocw-doc/engine"
)

func Example() {
	set, err := engine.Load("../examples/agreements")
	if err != nil {
		log.Fatal(err)
	}
	for record, err := range engine.Records(context.Background(), set, engine.Options{}) {
		var agreement struct{ Title, AgreementDate string }
		if err == nil {
			err = record.Decode(&agreement)
		}
		fmt.Printf("%s [%s] %v\n", agreement.Title, agreement.AgreementDate, err)
	}
	// Output:
	// SUPPLY AGREEMENT [2026-03-03] <nil>
	// Mutual Non-Disclosure Agreement [2026-09-14] <nil>
	// HOSTING SERVICES AGREEMENT [] <nil>
}

func ExampleHook() {
	set, err := engine.Parse(
		`{"kind": "output", "id": "word", "version": 1, "fields": {"loud": {"type": "string"}}}`,
		`{"kind": "input", "id": "words", "output": "word", "mode": "api", "vars": {"word": "rent"}, "steps": [{"type": "emit"}],
		  "mapping": {"loud": {"from": "vars.word", "transform": [{"op": "hook", "name": "shout"}]}}}`)
	if err != nil {
		log.Fatal(err)
	}
	shout := func(_ context.Context, call *engine.HookCall) (any, error) {
		return strings.ToUpper(fmt.Sprint(call.Input)), nil
	}
	report, err := engine.Run(context.Background(), set, engine.Options{Hooks: map[string]engine.Hook{"shout": shout}})
	fmt.Println(string(report.Kept[0].Data), err)
	// Output: {"loud":"RENT"} <nil>
}
