package sample

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/engine"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestSavedAnswersStandInForTheSiteAndHoldNoSecret(t *testing.T) {
	t.Setenv("KEY", "hunter2")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			http.Redirect(w, r, "/fees?"+r.URL.RawQuery, http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Set-Cookie", "session=hunter3")
		fmt.Fprint(w, `{"fee": 4, "tax": 1}`)
	}))
	defer site.Close()
	path := filepath.Join(t.TempDir(), "r.json")
	load := func(page, member string) *engine.Set {
		must(0, os.WriteFile(path, []byte(`[{"kind": "output", "id": "o", "version": 1, "fields": {"n": {"type": "number"}}},
			{"kind": "input", "id": "i", "output": "o", "mode": "api", "start": [{"url": "`+site.URL+`"}], "mapping": {"n": {"from": "doc.`+member+`"}},
			 "steps": [{"type": "request", "id": "doc", "url": "`+page+`", "query": {"key": "{{env.KEY}}"}}, {"type": "emit"}]}]`), 0o666))
		return must(engine.Load(path))
	}
	options, set := engine.Options{AllowEnv: []string{"KEY"}}, load("/old", "fee")
	must(0, must(ForStart(set).Run(t.Context(), set, options, FetchMissing)).Save())
	site.Close()
	t.Setenv("KEY", "another")

	saved := must(Find(set))[0]
	if text := string(must(os.ReadFile(saved.Path))); strings.Contains(text, "hunter") {
		t.Errorf("a secret was saved: %s", text)
	}
	for _, c := range [][3]string{{"/old", "fee", "[]"}, {"/old", "tax", "record 1: n: 4 → 1"}, {"/new", "fee", "the sample has no answer to GET"}} {
		set := load(c[0], c[1])
		if got := fmt.Sprint(saved.Changes(set, must(saved.Run(t.Context(), set, options, Offline)))); !strings.Contains(got, c[2]) {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}
