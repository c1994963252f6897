package markup

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/layout"
)

// Text whose longest line has a length between these was wrapped by its writer.
const narrowestWrap, widestWrap = 55, 135

// ReadText reads plain text. Its blocks are its paragraphs, and its runs of tab-separated lines as tables.
func ReadText(ctx context.Context, source layout.Source, options layout.ReadOptions) (*layout.Document, error) {
	text, err := decode(ctx, source, options.Charsets(), nil)
	if err != nil {
		return nil, err
	}
	doc := layout.NewDocument(ctx, layout.KindText, "text", source.Name)
	doc.Markup = func() (string, error) { return text, nil }
	doc.Flow = func() ([]layout.Block, error) {
		if err := limits.Charge(ctx, countOf(text, "\n")*flow.BlockBytes+countOf(text, "\t")*flow.CellBytes); err != nil {
			return nil, err
		}
		return textBlocks(text), nil
	}
	return doc, nil
}

// withNewlines ends every line with "\n", whatever system wrote the text.
func withNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func textBlocks(text string) (blocks []layout.Block) {
	lines := strings.Split(withNewlines(text), "\n")
	width, tables := 0, 0
	for _, line := range lines {
		width = max(width, utf8.RuneCountInString(line))
	}
	for start, end := 0, 0; start < len(lines); start = end {
		block := layout.Block{Place: layout.Place{Path: "line " + strconv.Itoa(start+1)}}
		for end = start; end < len(lines) && strings.Contains(strings.TrimSpace(lines[end]), "\t"); {
			end++
		}
		if end-start > 1 {
			block.Role, block.Table = layout.RoleTable, tabbedTable(lines[start:end], tables, block.Place)
			blocks, tables = append(blocks, block), tables+1
			continue
		}
		for end = start + 1; end < len(lines) && wrapsInto(lines[end-1], lines[end], width); {
			end++
		}
		block.Text = strings.Join(strings.Fields(strings.Join(lines[start:end], " ")), " ")
		if block.Text != "" {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// wrapsInto reports whether a line ended only because the next one's first word would not fit.
func wrapsInto(line, next string, width int) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(next), " ")
	if word == "" || strings.TrimSpace(line) == "" || strings.HasSuffix(word, ":") || width < narrowestWrap || width > widestWrap {
		return false
	}
	isFull := utf8.RuneCountInString(line)+1+utf8.RuneCountInString(word) > width*9/10
	isLabelled := strings.Contains(line, ": ") && strings.Contains(next, ": ")
	opensItem := strings.ContainsAny(word[:1], "(-*0123456789") && strings.ContainsAny(line[len(line)-1:], ".:;")
	return isFull && !isLabelled && !opensItem
}

func tabbedTable(lines []string, earlier int, place layout.Place) *layout.Table {
	table := flow.NewTable(earlier)
	table.Place = place
	for row, line := range lines {
		for col, text := range strings.Split(line, "\t") {
			table.Cells = append(table.Cells, layout.TableCell{Row: row, RowEnd: row, Col: col, ColEnd: col, Text: strings.TrimSpace(text)})
		}
	}
	return table
}
