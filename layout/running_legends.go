package layout

import (
	"slices"
	"strings"
)

const maxLegendRows = 6

// markLegends finds the notices with which a public filing explains its redactions. They stand only
// on the pages that have one, and anywhere on them, so it takes their wording to know them.
func (p *bodyPage) markLegends() {
	for r := 0; r < len(p.rows); r++ {
		if p.roles[r] != 0 || !slices.ContainsFunc(p.rows[r].Cells, mentionsRedaction) {
			continue
		}
		from, to := r, r+1
		for r-from <= maxLegendRows && !p.isSetApart(from, -1) && !isRuledLine(&p.rows[from-1]) {
			from--
		}
		for to-from <= maxLegendRows && !p.isSetApart(to-1, 1) {
			to++
		}
		if r = to - 1; to-from > maxLegendRows || !isLegend(p.rows[from:to]) {
			continue
		}
		if from > 0 && isRuledLine(&p.rows[from-1]) {
			from--
		}
		for i := from; i < to; i++ {
			p.roles[i] = RoleFooter
		}
	}
}

func mentionsRedaction(cell Cell) bool {
	if len(cell.Text) < 20 {
		return false
	}
	if isCapitals(cell.Text) {
		return containsAny(cell.Text, "OMITTED", "REDACTED", "EXCLUDED", "L TREATMENT")
	}
	return containsAny(cell.Text, "omitted", "Omitted", "redacted", "excluded from this", "l treatment", "l Treatment")
}

// isLegend tells a notice from a clause in which the parties agree to seek such treatment.
func isLegend(rows []Row) bool {
	var joined strings.Builder
	for i := range rows {
		joined.WriteString(joinCells(rows[i].Cells, " ") + " ")
	}
	text := strings.ToLower(joined.String())
	if containsAny(text, " shall ", " will ", " may ", " must ", " agrees ", " party", " parties") || opensClause(&rows[0]) && !strings.Contains(text, "commission") {
		return false
	}
	return strings.Contains(text, "confidential treatment") && strings.Contains(text, "request") && !opensLower(joined.String()) ||
		containsAny(text, "omitted", "redacted", "excluded") && containsAny(text, "separately", "competitive", "not material", "commission", "confidential portion", "omitted portion")
}

func isRuledLine(row *Row) bool {
	return len(row.Cells) == 1 && len(row.Cells[0].Text) > 4 && strings.Trim(row.Cells[0].Text, "_- ") == ""
}
