package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/internal/files"
)

// folder writes files, given as names and contents, into a new folder.
func folder(t testing.TB, pairs ...string) string {
	t.Helper()
	dir := t.TempDir()
	put(t, dir, pairs...)
	return dir
}

func put(t testing.TB, dir string, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(dir, pairs[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pairs[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// recipes loads an output with the given fields, and an input for each set of further keys. @DIR stands for dir's URL.
func recipes(t testing.TB, dir, fields string, inputs ...string) *engine.Set {
	t.Helper()
	texts := []string{`{"kind": "output", "id": "o", "version": 1, "fields": {` + fields + `}}`}
	for i, keys := range inputs {
		texts = append(texts, `{"kind": "input", "id": "`+string(rune('a'+i))+`", "output": "o", "mode": "api", `+
			strings.ReplaceAll(keys, "@DIR", files.URL(dir))+`}`)
	}
	set, err := engine.Parse(texts...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// eachItem reads a JSON list, and emits its items as n.
const eachItem = `"steps": [{"type": "request", "id": "doc", "url": "{{start.url}}"},
	{"type": "forEach", "over": "doc", "as": "item", "emit": true, "steps": []}], "mapping": {"n": {"from": "item"}}`

const (
	plainN = `"n": {"type": "integer"}`
	keyedN = `"n": {"type": "integer", "key": true}`
)

type outcome struct {
	*engine.Report
	data     string // the records' fields, joined by spaces
	warnings string
}

func runSet(t testing.TB, set *engine.Set, options engine.Options) outcome {
	t.Helper()
	var data, warnings []string
	options.OnWarning = func(e engine.Event) { warnings = append(warnings, e.Message) }
	options.OnRecord = func(record *engine.Record) { data = append(data, string(record.Data)) }
	report, err := engine.Run(t.Context(), set, options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{report, strings.Join(data, " "), strings.Join(warnings, "\n")}
}

func same[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func holds(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}
