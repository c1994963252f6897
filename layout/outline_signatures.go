package layout

import (
	"slices"
	"strings"
)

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
		if !formula && !holdsSignature(&body[i]) || body[i].Role > RoleTable || starts[i] != nil && (starts[i].numbered() || starts[i].level > 0 || starts[i].ownLine && starts[i].look.styled() && namesSignatures(starts[i].title)) {
			continue
		}
		from := i
		for !formula && from > 0 && i-from < 6 && isName(from-1) && isShort(from-1) {
			from--
		}
		for i+1 < len(body) && isName(i+1) && (isShort(i+1) || holdsSignature(&body[i+1]) || opensTestimonium(body[i+1].shown)) {
			i++
		}
		for _, h := range starts[from : i+1] {
			if h != nil {
				headsWhatFollows := h.last == i && i+1 < len(body) && i > from && h.ownLine
				h.dropped = !headsWhatFollows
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
			"remainder of page", "remainder of this page", "remainder of the page", "the remainder of this page", "rest of page", "balance of page",
			"no further text", "end of agreement") {
		return true
	}
	if len(text) < 240 && opensWithAny(text, "this ", "the parties ", "each party has", "each of the parties has") && recordsSigning(strings.ToLower(text)) {
		return true
	}
	return opensWithAny(text, "in witness", "as witness", "witness the following", "witness our", "in testimony whereof", "signed by", "signed for", "signed on behalf",
		"signed and delivered", "signed as a deed", "executed as", "executed by", "executed on", "executed this", "agreed and accepted", "accepted and agreed", "acknowledged and agreed",
		"agreed to and accepted", "yours sincerely", "yours faithfully", "yours truly", "very truly yours", "sincerely,", "sincerely yours", "intending to be legally bound, the parties have",
		"accepted by:", "agreed by:", "agreed:", "accepted:", "agreed to:", "for and on behalf of", "if the foregoing correctly", "if the foregoing is in accordance")
}

// recordsSigning reports whether a sentence, in small letters, says that the document was signed on some date.
func recordsSigning(text string) bool {
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	return has("is executed", "been executed", "been duly executed", "been entered into", "been signed", "have executed", "have signed", "has executed", "have caused") &&
		has(" date", "day and year") && !has(" shall ", " may ", " between ", " among ")
}

func holdsSignature(p *paragraph) bool {
	if p.Table == nil {
		return len(p.shown) < 200 && (opensSignature(p.shown) || isSigningLine(p.shown))
	}
	return slices.ContainsFunc(p.Table.Cells, func(cell TableCell) bool {
		return opensSignature(cell.Text) || cell.Col == 0 && cell.Row > 0 && strings.EqualFold(cell.Text, "signature")
	})
}

// isSigningLine knows a caption or a blank that asks for a signature.
func isSigningLine(text string) bool {
	first, _, _ := strings.Cut(text, "\t")
	if len(first) > 24 && !strings.HasSuffix(first, "__") {
		return false
	}
	switch strings.ToLower(strings.Trim(first, "_ :()")) {
	case "by", "signature", "authorized signature", "authorised signature", "authorised signatory", "authorized signatory", "please sign", "seal":
		return true
	}
	return false
}

func namesSignatures(title string) bool {
	return opensWithAny(title, "signatures", "signatories", "signing") || strings.EqualFold(title, "signature") || strings.EqualFold(title, "execution")
}
