package markup

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/layout"
)

func TestASmallFileOfManyNodesIsChargedForThem(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 20_000) }
	for text, read := range map[string]func(context.Context, layout.Source, layout.ReadOptions) (*layout.Document, error){
		"[" + many("1,") + "1]":     ReadJSON,
		"[" + many("2,") + "2]":     ReadYAML,
		"<a" + many(` b=""`) + "/>": ReadXML,
		many("a\n"):                 ReadText,
		many("*a* "):                ReadMarkdown,
		strings.Repeat("|a", 200) + "\n" + strings.Repeat("|-", 200) + strings.Repeat("\na", 200): ReadMarkdown,
	} {
		doc, err := read(limits.WithBudget(t.Context(), 1<<20), layout.BytesSource("a", []byte(text)), layout.ReadOptions{})
		if err == nil && doc.Kind == layout.KindText {
			_, err = doc.Blocks()
		}
		if !errors.Is(err, fault.ErrLimit) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}
