package layout

import (
	"slices"
	"strings"
)

// An Agreement finds what nearly every agreement in English states: its title, its parties, its date and its
// governing law. Each is looked for when asked, and is absent where the text leaves a doubt.
type Agreement struct {
	*outline
	opening []*paragraph // the cover, the preamble and the little that follows, without a list of contents
}

type agreementKey struct{}

// Agreement reads a document of any format as an agreement.
func (d *Document) Agreement() (*Agreement, error) {
	return Memo(d, agreementKey{}, func() (*Agreement, error) {
		o, err := d.outline(false)
		if err != nil {
			return nil, err
		}
		return &Agreement{o, o.openingParagraphs()}, nil
	})
}

// A Term is a stretch of an agreement's text.
type Term struct {
	Text  string
	Place func() Place
}

func (a *Agreement) term(start, end int) Term {
	start, end = a.trim(start, end)
	return Term{Text: strings.Join(strings.Fields(a.text[start:end]), " "), Place: func() Place { return a.placeIn(a.innermostAt(start), start, end) }}
}

func (o *outline) openingParagraphs() (opening []*paragraph) {
	const longParagraph, mostLong, mostLines = 250, 6, 400
	for i, long := 0, 0; i < o.bodyCount && long < mostLong && len(opening) < mostLines; i++ {
		if p := &o.paragraphs[i]; !o.contents[i] || i < 3 && titleLength(p.shown) > 0 {
			if opening = append(opening, p); len(p.shown) > longParagraph {
				long++
			}
		}
	}
	return opening
}

// signatures gives the paragraphs of the agreement's own signature blocks, and none of a form attached to it.
func (a *Agreement) signatures() (found []*paragraph) {
	const reach = 4000 // bytes after the start of a block
	starts, last, limit := a.stops, -1, a.annexesFrom()
	if len(starts) == 0 && a.bodyCount > 0 {
		starts = []int{a.paragraphs[max(a.bodyCount*2/3, a.bodyCount-12)].start}
	}
	for n, start := range starts {
		end := min(start+reach, a.bodyEnd())
		later := a.sections[a.firstFrom(start+1):]
		if next := slices.IndexFunc(later, func(s *Section) bool {
			return s.head.start > end || s.Number != "" && s.Title != "" || s.head.isAnnex()
		}); next >= 0 {
			end = min(end, later[next].head.start)
		}
		for i := max(last+1, a.at(start)-1); i < a.bodyCount && a.paragraphs[i].start < end && (n == 0 || start < limit); i++ {
			if p := &a.paragraphs[i]; p.start >= start || len(p.shown) < 60 {
				found, last = append(found, p), i
			}
		}
	}
	return found
}

// annexesFrom gives the offset of the first schedule after the signatures, or the end of the body.
func (a *Agreement) annexesFrom() int {
	if len(a.stops) > 0 {
		for _, s := range a.sections[a.firstFrom(a.stops[0]):] {
			if s.head.isAnnex() || s.head.ownLine && namesAnnex(s.Title) {
				return s.head.start
			}
		}
	}
	return a.bodyEnd()
}

// Title gives the first line that names a kind of agreement, or else the name by which the preamble calls it.
func (a *Agreement) Title() (Term, bool) {
	for i, p := range a.opening {
		if name := ownName(p.shown); name != "" && len(p.shown) > len(name)+len("this ") {
			return a.term(p.start+len("this "), p.start+len("this ")+len(name)), true
		}
		if end := titleLength(p.shown); end > 0 {
			first, last := p, p
			for n := i - 1; n >= 0 && first.start == a.opening[n].end()+1 && wrapsInto(a.opening[n].shown, first.shown); n-- {
				first = a.opening[n]
			}
			if end == len(p.shown) && i+1 < len(a.opening) && !isDocumentNoun(lastWord(p.shown)) && strings.Contains(strings.ToLower(p.shown)+" ", " to ") &&
				titleLength(a.opening[i+1].shown) > 0 {
				last = a.opening[i+1]
				end = titleLength(last.shown)
			}
			return a.term(first.start, last.start+end), true
		}
	}
	return Term{}, false
}

// titleLength measures the title that a line opens with, less what follows it: "LEASE between A and B".
func titleLength(line string) int {
	lower := lowerASCII(line[:min(len(line), maxTitleBytes+1)])
	for _, after := range [...]string{" by and ", " made ", " between", " among", " dated ", " effective ", " (the ", " (this ", " (“", ` ("`, "\t"} {
		lower, _, _ = strings.Cut(lower, after)
	}
	title := strings.TrimRight(line[:len(lower)], " ,")
	if len(title) > maxTitleBytes || !isTitleCase(title) || hasVerb(title) || endsItem(title) && !isCompanyName(title) || strings.Contains(title, ": ") ||
		opensWithAny(title, "this ", "whereas", "to ", "exhibit", "attachment", "schedule ", "[") || !slices.ContainsFunc(strings.Fields(lower), namesAgreement) ||
		containsAny(lower, "confidential treatment", "portions of", "contract no", "contract number", "agreement no", "agreement number") {
		return 0
	}
	return len(title)
}

// wrapsInto reports whether a line is the start of the title in the next: "AMENDED AND RESTATED".
func wrapsInto(line, title string) bool {
	last := strings.ToLower(lastWord(line))
	return len(line) < maxTitleBytes/2 && isTitleCase(line) && !opensWithAny(line, "exhibit", "by ", "between") &&
		(isMinorWord(last) && len(last) > 1 && strings.Contains(line, " ") || last == "restated" || last == "&" || isDocumentNoun(title) && !isCompanyName(line) && !strings.ContainsAny(line, "0123456789") && isCapitals(line) == isCapitals(title) && wordCount(line) > 2)
}

// ownName gives the "Supply Agreement" of a paragraph that opens "This Supply Agreement (".
func ownName(text string) string {
	if !opensWithAny(text, "this ") {
		return ""
	}
	name := text[len("this "):min(len(text), maxTitleBytes)]
	for _, after := range [...]string{"(", " is ", " IS ", ", dated", ", made", ", effective"} {
		name, _, _ = strings.Cut(name, after)
	}
	if length := titleLength(name); length > 0 && !strings.EqualFold(name[:length], "agreement") {
		return name[:length]
	}
	return ""
}

func namesAgreement(word string) bool {
	switch strings.Trim(word, "(),.:") {
	case "agreement", "agreements", "contract", "amendment", "addendum", "lease", "sublease", "license", "licence", "deed", "nda", "memorandum", "indenture",
		"guarantee", "guaranty", "endorsement", "undertaking", "terms", "statement":
		return true
	}
	return false
}

// isDocumentNoun knows the words for anything that may have a date of its own.
func isDocumentNoun(word string) bool {
	switch word = strings.ToLower(strings.Trim(word, `(),.:"“”`)); word {
	case "letter", "order", "attorney", "schedule", "note", "plan", "proposal", "prospectus", "sheet", "intent", "understanding", "policy", "supplement", "certificate", "assignment", "consent", "notice", "report", "resolution":
		return true
	}
	return word != "terms" && namesAgreement(word)
}

// lowerASCII keeps every offset in place.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}

// isInClause reports whether a paragraph lies under a numbered title, and so after any preamble.
func (a *Agreement) isInClause(p *paragraph) bool {
	for section := a.innermostAt(p.end() - 1); section != nil; section = section.Parent {
		if section.Number != "" && section.Title != "" && !section.head.isAnnex() {
			return true
		}
	}
	return false
}
