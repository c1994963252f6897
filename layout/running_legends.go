package layout

import (
	"slices"
	"strings"
)

const maxLegendRows = 7

// markLegends finds the notices with which a public filing explains its redactions. They stand only
// on the pages that have one, and anywhere on them, so it takes their wording to know them.
func (p *bodyPage) markLegends() {
	for from, to := 0, 0; from < len(p.rows); from = to {
		for to = from + 1; p.roles[from] == 0 && !p.isSetApart(to-1, 1) && !isRuledLine(&p.rows[to]); {
			to++
		}
		stack := p.rows[from:to]
		if p.roles[from] != 0 || len(stack) > maxLegendRows || !slices.ContainsFunc(stack, mentionsRedaction) || !isLegend(stack) {
			continue
		}
		for i := from; i < to; i++ {
			p.roles[i] = RoleFooter
		}
		if from > 0 && isRuledLine(&p.rows[from-1]) {
			p.roles[from-1] = RoleFooter
		}
	}
}

func mentionsRedaction(row Row) bool {
	text := row.Cells[len(row.Cells)-1].Text
	if isCapitals(text) {
		return containsAny(text, "OMITTED", "REDACTED", "EXCLUDED", "L TREATMENT")
	}
	return containsAny(text, "omitted", "Omitted", "redacted", "xcluded", "reatment")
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
