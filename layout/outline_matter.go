package layout

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ocw-doc/ocw-doc/layout/internal/numbering"
)

// The matter around the clauses of a document: its list of contents and its signature blocks.

// findContents marks the paragraphs that list headings: lines that lead to a page number,
// and runs of titles that come again further on.
func findContents(body []paragraph, headings []*heading) []bool {
	listed := make([]bool, len(body))
	markPageLeaders(body, listed)
	for i := range body {
		listed[i] = listed[i] || body[i].Contents
	}
	twins := laterTwins(headings)
	for from := 0; from < len(headings); {
		to, repeated, lastRepeated := from, 0, from
		for limit := len(headings); to < limit && headings[to].ownLine && headings[to].level == 0 && (to == from || holdsNoText(body, headings[to-1], headings[to])); to++ {
			if twins[to] > 0 {
				repeated, lastRepeated, limit = repeated+1, to, min(limit, twins[to])
			}
		}
		if repeated >= 3 && 2*repeated > lastRepeated-from {
			first := from + slices.IndexFunc(twins[from:to], func(twin int) bool { return twin > 0 })
			for lastRepeated+1 < to && headings[lastRepeated+1].numbered() && (lastRepeated+2 < to || headings[lastRepeated+1].marker.Last() > 1) {
				lastRepeated++
			}
			for i := headings[first].first; i <= headings[lastRepeated].last; i++ {
				listed[i] = true
			}
		}
		from = max(to, from+1)
	}
	fillContents(body, listed)
	for i, h := range headings {
		h.dropped = h.dropped || listed[h.first] || listed[h.last]
		if i > 0 && isEmptyAnnex(headings[i-1], h) {
			h.dropped, headings[i-1].dropped = true, true
			listed[h.first], listed[headings[i-1].first] = true, true
		}
	}
	return listed
}

// fillContents marks the few short lines between two entries, which are entries too.
func fillContents(body []paragraph, listed []bool) {
	last := -1
	for i := range body {
		switch {
		case listed[i]:
			for j := last + 1; last >= 0 && i-last <= 4 && j < i; j++ {
				listed[j] = true
			}
			last = i
		case len(body[i].shown) > 120 || body[i].Role == RoleHeading:
			last = -1
		}
	}
}

func markPageLeaders(body []paragraph, listed []bool) {
	last, run := 0, 0
	for i := range body {
		page, dotted := leadsToPage(body[i].shown)
		if page == 0 || body[i].Table != nil {
			continue
		}
		listed[i] = dotted
		// Without dots, it takes several lines close together whose page numbers never fall.
		if before, _ := leadsToPage(body[last].shown); run > 0 && i-last <= 3 && page >= before {
			run++
		} else {
			run = 1
		}
		if last = i; run >= 3 {
			for j := i; j >= max(0, i-6) && (j == i || !listed[j] || j == i-1); j-- {
				if page, _ := leadsToPage(body[j].shown); page > 0 {
					listed[j] = true
				}
			}
		}
	}
}

// leadsToPage gives the page number that a title leads to, by a tab or by dots.
func leadsToPage(text string) (page int, dotted bool) {
	title := strings.TrimRight(text, "0123456789")
	page, _ = wholeNumber(text[len(title):])
	if page == 0 {
		return 0, false
	}
	tabbed := strings.HasSuffix(title, "\t") || strings.HasSuffix(title, " ") && len(text) < maxTitleBytes && opensTitledClause(title)
	title = strings.TrimRight(title, "\t ")
	if dotted = strings.HasSuffix(title, "...") || strings.HasSuffix(title, ". . .") || strings.HasSuffix(title, "…"); dotted || tabbed && strings.Count(title, "\t") <= 1 {
		return page, dotted
	}
	return 0, false
}

func opensTitledClause(text string) bool {
	marker := numbering.Parse(text)
	return marker.End > 0 && isTitleCase(strings.TrimSpace(text[marker.End:])) && !endsInReference(strings.TrimSpace(text))
}

// laterTwins gives for each heading the index of the next with the same number and title, or 0.
func laterTwins(headings []*heading) []int {
	twins := make([]int, len(headings))
	next := map[uint64]int{}
	for i, h := range slices.Backward(headings) {
		if !h.titled() {
			continue
		}
		key := uint64(h.marker.Path[0])<<8 + uint64(h.marker.Path[1])
		for _, r := range h.title {
			if unicode.IsLetter(r) {
				key = key*131 + uint64(unicode.ToLower(r))
			}
		}
		twins[i], next[key] = next[key], i
	}
	return twins
}

// holdsNoText reports whether nothing but a few titles or page numbers lies between two headings.
func holdsNoText(body []paragraph, a, b *heading) bool {
	if b.first-a.last > 4 {
		return false
	}
	return b.first <= a.last || !slices.ContainsFunc(body[a.last+1:b.first], func(p paragraph) bool {
		return len(p.shown) > 80 || endsItem(p.shown) || p.Table != nil || strings.Count(p.shown, "\t") > 1
	})
}

// isEmptyAnnex reports whether one annex comes straight after another, as in a list of them.
func isEmptyAnnex(a, b *heading) bool {
	return a.marker.Rank == numbering.Annex && b.marker.Rank == numbering.Annex && b.first == a.last+1 && a.level == 0 && a.titled() && b.titled() &&
		(a.look.same(b.look) && !a.look.center)
}

// addSignatureBlocks puts a stop where each signature block starts, and drops the names in it that looked like headings.
func addSignatureBlocks(body []paragraph, headings []*heading) []*heading {
	starts := make([]*heading, len(body))
	for _, h := range headings {
		if !h.dropped {
			starts[h.first], starts[h.last] = h, h
		}
	}
	isName := func(i int) bool {
		h := starts[i]
		return h == nil || !h.numbered() && h.level == 0 && h.look.size < 1.15 && !namesSignatures(h.title)
	}
	isShort := func(i int) bool {
		text := body[i].shown
		return len(text) < 100 && (!endsItem(text) || isCapitals(text) || isTitleCase(text)) && body[i].Table == nil
	}
	count := len(headings)
	for i := 0; i < len(body); i++ {
		formula := opensTestimonium(body[i].shown)
		if !formula && !holdsSignature(&body[i]) || body[i].Role > RoleTable || starts[i] != nil && (starts[i].numbered() || starts[i].level > 0) {
			continue
		}
		from := i
		for !formula && from > 0 && i-from < 4 && isName(from-1) && isShort(from-1) {
			from--
		}
		for i+1 < len(body) && isName(i+1) && (isShort(i+1) || holdsSignature(&body[i+1]) || opensTestimonium(body[i+1].shown)) {
			i++
		}
		for _, h := range starts[from : i+1] {
			if h != nil && !(h.last == i && i+1 < len(body) && i > from && h.ownLine) { // the last may head what follows
				h.dropped = true
			}
		}
		headings = append(headings, &heading{first: from, last: from, start: body[from].start, stop: true})
	}
	if len(headings) > count {
		slices.SortStableFunc(headings, func(a, b *heading) int { return a.start - b.start })
	}
	return headings
}

// opensTestimonium knows the formulas that close the terms of an agreement.
func opensTestimonium(text string) bool {
	if bare := strings.TrimLeft(text, "[(*-–— "); len(text) < 160 &&
		opensWithAny(bare, "signature page", "signatures follow", "signatures on", "signatures appear", "signatures to follow", "signatures begin",
			"remainder of page", "remainder of this page", "remainder of the page", "the remainder of this page", "rest of page", "balance of page") {
		return true
	}
	return opensWithAny(text, "in witness", "as witness", "witness the following", "witness our", "in testimony whereof", "signed by", "signed for", "signed on behalf",
		"signed and delivered", "signed as a deed", "executed as", "executed by", "executed on", "executed this", "agreed and accepted", "accepted and agreed", "acknowledged and agreed",
		"agreed to and accepted", "yours sincerely", "yours faithfully", "yours truly", "very truly yours", "sincerely,", "sincerely yours", "intending to be legally bound, the parties have",
		"the parties have executed this", "the parties hereto have executed", "the parties have caused this", "this agreement has been entered into on the date")
}

func holdsSignature(p *paragraph) bool {
	if p.Table == nil {
		return len(p.shown) < 200 && opensSignature(p.shown)
	}
	return slices.ContainsFunc(p.Table.Cells, func(cell TableCell) bool {
		return opensSignature(cell.Text) || cell.Col == 0 && cell.Row > 0 && strings.EqualFold(cell.Text, "signature")
	})
}

func namesSignatures(title string) bool {
	return opensWithAny(title, "signatures", "signatories", "signing") || strings.EqualFold(title, "signature") || strings.EqualFold(title, "execution")
}

// isPreamble knows the titles of what comes before the clauses, and never holds them.
func isPreamble(title string) bool {
	return opensWithAny(strings.ReplaceAll(title, " ", ""), "recital", "background", "whereas", "witnesseth", "preamble", "parties", "between", "contents", "tableofcontents", "preliminarystatement")
}
