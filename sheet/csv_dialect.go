package sheet

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/layout"
)

const sampledRows = 500

// declaredDelimiter reads a first line such as "sep=;", which Excel obeys, and gives its size.
func declaredDelimiter(head string) (delimiter string, size int) {
	end := strings.IndexAny(head, "\r\n")
	if end < 0 {
		return "", 0
	}
	line := strings.Trim(head[:end], `"`)
	if len(line) <= len("sep=") || !strings.EqualFold(line[:len("sep=")], "sep=") {
		return "", 0
	}
	line = line[len("sep="):]
	_, width := utf8.DecodeRuneInString(line)
	if delimiter = line[:width]; strings.Trim(line, delimiter+" ") != "" { // a spreadsheet may have padded the line
		return "", 0
	}
	if strings.HasPrefix(head[end:], "\r\n") {
		end++
	}
	return delimiter, end + 1
}

// detectDelimiter picks the delimiter that gives the most rows of one width, with the tidiest fields.
// whole says that head is all of the file, and tabbed that its name or type promises tabs.
func detectDelimiter(head string, whole, tabbed bool) string {
	best, bestScore := ",", 0.0
	if tabbed {
		if best = "\t"; strings.Contains(head, "\t") {
			return best
		}
	}
	if isDecimalColumn(head, whole) {
		return ";"
	}
	for _, delimiter := range []string{",", ";", "\t", "|"} {
		rows := sampleRows(head, whole, delimiter)
		if score := scoreRows(rows); score > bestScore && !splitsByChance(rows) {
			best, bestScore = delimiter, score
		}
	}
	return best
}

// A sampledRow counts a row's fields, those that are not empty, and those of them that look whole.
type sampledRow struct {
	fields, filled, tidy int
	remark               bool // it opens with #
}

// splitsByChance recognises one column, a few of whose values hold the delimiter. The rows of a table stand together.
func splitsByChance(rows []sampledRow) bool {
	split, paired := 0, 0
	for i, row := range rows {
		if row.fields > 1 {
			if split++; i > 0 && rows[i-1].fields > 1 {
				paired++
			}
		}
	}
	return len(rows) > 2 && rows[0].fields == 1 && 2*split < len(rows) && 2*paired < split
}

func sampleRows(head string, whole bool, delimiter string) []sampledRow {
	if !strings.Contains(head, delimiter) {
		return nil
	}
	var rows []sampledRow
	p := newCSVParser(delimiter)
	sample := func(row *layout.SheetRow) bool {
		sampled := sampledRow{fields: len(row.Cells), remark: strings.HasPrefix(row.Cells[0].Text, "#")}
		for _, cell := range row.Cells {
			if field := strings.Trim(cell.Text, " "); field != "" {
				if sampled.filled++; isTidy(field, delimiter) {
					sampled.tidy++
				}
			}
		}
		if sampled.filled > 0 || sampled.fields > 1 {
			rows = append(rows, sampled)
		}
		return len(rows) < sampledRows
	}
	if rest, _ := p.parse([]byte(head), whole, sample); len(rows) == 0 { // a wrong delimiter may well give an error
		_, _ = p.parse(rest, true, sample) // one row fills the sample
	}
	if first := slices.IndexFunc(rows, func(row sampledRow) bool { return !row.remark }); first > 0 && first+1 < len(rows) {
		return rows[first:]
	}
	return rows
}

func scoreRows(rows []sampledRow) float64 {
	counts, width := map[int]int{}, 0
	for _, row := range rows {
		if row.fields > 1 {
			counts[row.fields]++
			if more := counts[row.fields] - counts[width]; more > 0 || more == 0 && row.fields > width {
				width = row.fields
			}
		}
	}
	if width == 0 {
		return 0
	}
	filled, tidy, split := 1, 1, 0
	for _, row := range rows {
		if row.fields > 1 {
			filled, tidy, split = filled+row.filled, tidy+row.tidy, split+1
		}
	}
	// Ragged rows count for half, and more columns break a tie.
	share := float64(counts[width]+split) / float64(2*len(rows))
	return share*(0.2+float64(tidy)/float64(filled)) + float64(min(width, 100))/1e4
}

// isTidy reports whether a field looks like one value, and not like several joined by another delimiter.
func isTidy(field, delimiter string) bool {
	if strings.Contains(field, delimiter) { // it was quoted
		return true
	}
	if strings.ContainsAny(field, "\t|") || strings.Count(field, `"`)%2 == 1 || strings.Contains(field, `","`) {
		return false
	}
	commas := 0
	for i := range len(field) {
		spaced := i+1 < len(field) && field[i+1] == ' '
		switch {
		case field[i] == ';' && !spaced:
			return false
		case field[i] != ',' || spaced:
		case i == 0 || !isDigit(field[i-1]):
			return false
		default: // a decimal comma, or one of several that group thousands
			_, digits := leadingDigits([]byte(field[i+1 : min(i+5, len(field))]))
			if commas++; digits == 0 && !strings.HasPrefix(field[i+1:], "-") || commas > 1 && digits != 3 {
				return false
			}
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isDecimalColumn recognises one named column of numbers with decimal commas.
func isDecimalColumn(head string, whole bool) bool {
	lines := strings.FieldsFunc(head, func(r rune) bool { return r == '\r' || r == '\n' })
	if !whole && len(lines) > 0 {
		lines = lines[:len(lines)-1]
	}
	if len(lines) < 2 || strings.ContainsAny(lines[0], ",;\t|") || !strings.Contains(head, ",") {
		return false
	}
	for _, line := range lines[1:] {
		before, after, _ := strings.Cut(line, ",")
		if strings.Trim(before, "0123456789+-. ") != "" || strings.Trim(after, "0123456789 %€") != "" {
			return false
		}
	}
	return true
}
