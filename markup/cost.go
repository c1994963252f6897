package markup

import "strings"

// The parsers build whole trees and cannot be stopped, so a file is charged beforehand, by the marks
// that make nodes. The figures are about what each takes in memory, in bytes.

func countOf(text string, marks ...string) (count int64) {
	for _, mark := range marks {
		count += int64(strings.Count(text, mark))
	}
	return count
}

// treeCost is for HTML and XML: elements, the texts between tags, and attributes.
func treeCost(text string) int64 {
	return 144*(countOf(text, "<", ">")-countOf(text, "</", "><")) + 96*countOf(text, `="`, "='")
}

func jsonCost(text string) int64 {
	return 2*int64(len(text)) + 64*countOf(text, ",") + 128*countOf(text, "{", "[")
}

func yamlCost(text string) int64 {
	return 4*int64(len(text)) + 320*countOf(text, "\n", ": ", ",", "[", "{")
}

// markdownCost counts each row of a table as wide as its header, to which the parser pads it.
func markdownCost(text string) int64 {
	var padding, columns int64
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			columns = 0
		} else if strings.Contains(line, "-") && strings.Trim(line, " \t\r\n|:->") == "" {
			columns = max(columns, countOf(line, "|"))
		}
		padding += max(0, columns-countOf(line, "|"))
	}
	return 4*int64(len(text)) + 800*countOf(text, "\n") + 400*(padding+countOf(text, "*", "_", "~", "`", "[", "<", "|"))
}
