package layout

import (
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/layout/internal/numbering"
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
		if from > 1 && starts[from-1] == nil && (starts[from-2] == nil || !starts[from-2].ownLine) && leadsToSignatures(body[from-1].shown) {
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
	if from := namesAtTheEnd(body); from > 0 && len(headings) == count && count > 1 && headings[count-1].first < from {
		headings = append(headings, &heading{first: from, last: from, start: body[from].start, stop: true})
	}
	if len(headings) > count {
		slices.SortStableFunc(headings, func(a, b *heading) int { return a.start - b.start })
	}
	return headings
}

// namesAtTheEnd finds what is left of a signature block that was a picture: the names of companies after the last full stop.
func namesAtTheEnd(body []paragraph) int {
	for i := len(body) - 1; i > 0 && len(body[i].shown) < 100; i-- {
		if before := body[i-1].shown; len(before) > 60 && closingMark(before) == '.' && !isCompanyName(before) {
			if name, _, _ := strings.Cut(body[i].shown, "\t"); isCompanyName(name) || isCapitals(name) && isCompanyName("a "+lastWord(name)) {
				return i
			}
			break
		}
	}
	return 0
}

// isPageNotice knows a line that says only that the page, or the text, ends here.
func isPageNotice(text string) bool {
	bare := strings.TrimLeft(text, "[(<{*-–— ")
	if len(text) > 160 || opensWithAny(bare, "no further text", "no text ", "end of agreement", "end of text", "end of terms", "end of document") {
		return len(text) <= 160
	}
	if !containsAny(bare, "lank", "LANK", "ignature", "IGNATURE") ||
		len(bare) == len(text) && !isTitleCase(bare) && !opensWithAny(bare, "signature", "remainder", "the remainder", "rest of", "the rest of", "balance of", "this page", "this space") {
		return false
	}
	bare = strings.ToLower(bare)
	return !containsAny(bare, " shall ", " may ") && numbering.Parse(text).End == 0 &&
		(containsAny(bare, "page", "space") && strings.Contains(bare, "blank") || strings.Contains(bare, "signature") && containsAny(bare, "signature page", "signatures on", "follow", "appear", "next"))
}

// opensTestimonium knows the formulas that close the terms of an agreement.
func opensTestimonium(text string) bool {
	if isPageNotice(text) || asksToCountersign(text) {
		return true
	}
	if len(text) < 240 && opensWithAny(text, "this ", "the parties ", "the undersigned ", "wherefore", "each party has", "each of the parties has") && recordsSigning(strings.ToLower(text)) {
		return true
	}
	return opensWithAny(strings.TrimLeft(text, "_ "), "in witness", "as witness", "witness the ", "witness our", "witness whereof", "in testimony whereof", "in evidence whereof", "thus done",
		"signed by", "signed [", "signed for", "signed on ", "signed at ", "signed this", "signed under", "signed and delivered", "signed, sealed", "signed sealed", "signed as a deed",
		"executed as", "executed by", "executed on", "executed this", "executed in ", "executed at ", "executed and delivered", "executed effective", "executed under", "executed to be", "dated this",
		"common seal of", "the common seal of", "agreed and accepted", "accepted and agreed", "acknowledged and agreed", "acknowledged and accepted", "agreed and acknowledged",
		"agreed to and accepted", "accepted by:", "agreed by:", "agreed:", "accepted:", "agreed to:", "so agreed", "for and on behalf of",
		"yours sincerely", "yours faithfully", "yours truly", "yours very truly", "very truly yours", "sincerely,", "sincerely yours", "best regards", "kind regards",
		"intending to be legally bound, the parties have", "intending to be bound, the parties have")
}

// leadsToSignatures knows the lines that belong to a signature block only when one follows.
func leadsToSignatures(text string) bool {
	return len(text) < 30 && namesSignatures(text) ||
		len(text) < 400 && opensWithAny(text, "by signing", "by executing", "by their signature", "by its signature", "the undersigned", "intending to be", "dated:", "dated as of")
}

// asksToCountersign knows the sentence that closes an agreement in the form of a letter.
func asksToCountersign(text string) bool {
	if len(text) > 600 || !opensWithAny(text, "if ", "please ", "kindly ") {
		return false
	}
	text = strings.ToLower(text)
	return containsAny(text, "please", "kindly") && containsAny(text, " sign ", " signing", "countersign", " execut", " indicate ") && containsAny(text, "foregoing", "above", "below", "this letter") &&
		containsAny(text, "agreement with", "your agreement", "our agreement", " agree ", "accept", "confirm", "understanding")
}

// recordsSigning reports whether a sentence, in small letters, says that the document was signed on some date.
func recordsSigning(text string) bool {
	return containsAny(text, "is executed", "been executed", "been duly executed", "been entered into", "been signed", "have executed", "have duly executed", "have signed", "has executed", "have caused", "has caused") &&
		containsAny(text, " date", "day and year") && !containsAny(text, " shall ", " may ", " between ", " among ")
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
	first, _, _ = strings.Cut(first, ": _")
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
