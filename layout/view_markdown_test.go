package layout

import (
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func markdownOf(t rapid.TB, d *Document) string {
	var out strings.Builder
	if err := d.WriteMarkdown(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMarkdownOfAPageHasHeadingsAndListsButNoRunningRows(t *testing.T) {
	d := pagesOf(framed(1, "*1. Care", "", "1.1 Cleaning. The tenant keeps clean:", "", "• the floor", "• the dock"), framed(2, "*2. Term", "", "It lasts a year."))
	want := "# 1. Care\n\n## 1.1 Cleaning.\n\nThe tenant keeps clean:\n\n- the floor\n- the dock\n\n# 2. Term\n\nIt lasts a year.\n"
	if got := markdownOf(t, d); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkdownOfBlocks(t *testing.T) {
	d := documentOfBlocks(
		Block{Text: "See the terms now", Spans: []Span{{Start: 0, End: 4, Style: Bold}, {Start: 8, End: 13, Link: "https://example.com/a b"}}},
		Block{Role: RoleListItem, Level: 1, Number: "1.", Text: "Fees"}, Block{Role: RoleListItem, Level: 2, Number: "(a)", Text: "Rent"},
		Block{Role: RoleCode, Text: "```"},
		Block{Role: RoleTable, Table: &Table{Cells: []TableCell{{ColEnd: 1, Text: "A|B"}, {Row: 1, RowEnd: 1, Col: 1, ColEnd: 1, Text: "x\ny"}}}})
	want := "**See** the [terms](https://example.com/a%20b) now\n\n1. Fees\n   - (a) Rent\n\n``````\n```\n``````\n\n| A\\|B | |\n| --- | --- |\n| | x<br>y |\n"
	if got := markdownOf(t, d); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADocumentsTextStaysTextInMarkdown(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	pieces := rapid.SampledFrom([]string{"a", "b c", "*", "_", "`", "[", "](x)", "<b>", "&amp;", "#", "-", "+ a", ">", "\\", "~", "|", "!", "=", "1) a"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), "")
		var page strings.Builder
		if err := renderer.Convert([]byte(markdownOf(t, documentOfBlocks(Block{Text: text}))), &page); err != nil {
			t.Fatal(err)
		}
		if want := "<p>" + html.EscapeString(text) + "</p>\n"; page.String() != want {
			t.Fatalf("got %q, want %q", &page, want)
		}
	})
}
