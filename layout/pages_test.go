package layout

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// slowPages leaves each page's drawing to its Rest, after a hook.
type slowPages struct {
	testPages
	before func(number int) error
}

func (p slowPages) DrawPage(_ context.Context, number int, into *Drawing) error {
	into.Rest = func(ctx context.Context) error {
		return errors.Join(p.testPages.DrawPage(ctx, number, into), p.before(number))
	}
	return nil
}

// slowDocument has two pages, of which the first is finished only after the second.
func slowDocument(t *testing.T, result func(number int) error) *Document {
	lanes := slowLanes
	slowLanes = make(chan struct{}, 2)
	t.Cleanup(func() { slowLanes = lanes })
	second := make(chan struct{})
	doc := NewDocument(t.Context(), KindPDF, "pdf", "scan.pdf")
	doc.Drawings = slowPages{drawCells(testCell{page: 1, x: 72, y: 700, text: "one"}, testCell{page: 2, x: 72, y: 700, text: "two"}), func(number int) error {
		if number == 2 {
			close(second)
		}
		<-second
		return result(number)
	}}
	return doc
}

func TestSlowPagesAreFinishedSideBySideAndKeepTheirOrder(t *testing.T) {
	pages, err := slowDocument(t, func(int) error { return nil }).Pages()
	if err != nil || pages[0].Rows[0].Cells[0].Text != "one" || pages[1].Rows[0].Cells[0].Text != "two" {
		t.Fatal(pages, err)
	}
}

func TestOfTwoSlowPagesThatFailTheEarlierIsNamed(t *testing.T) {
	_, err := slowDocument(t, func(number int) error { return fault.New("", "", "smudge %d", number) }).Pages()
	if !strings.Contains(fmt.Sprint(err), "smudge 1") {
		t.Fatal(err)
	}
}
