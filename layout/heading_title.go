package layout

import (
	"strings"
	"unicode"

	"github.com/ocw-doc/ocw-doc/layout/internal/numbering"
)

// titleBelow takes the next paragraph for the title of a number that stands alone.
func (r headingReader) titleBelow(h *heading) {
	p := &r.body[h.first]
	h.ownLine, h.look = true, r.lookOf(p, 0, len(p.shown))
	i := h.first + 1
	if i == len(r.body) || r.body[i].Role > RoleListItem || r.body[i].markerAt(0).End > 0 {
		return
	}
	below := r.newHeading(i, 0)
	below.marker = h.marker
	if r.titleAt(below, i, 0); below.titled() && (below.ownLine || h.marker.Rank == numbering.NoKeyword) {
		h.last, h.body, h.title, h.ownLine = i, below.body, below.title, below.ownLine
		h.look.style |= below.look.style
		h.look.capitals = below.look.capitals
	}
}

// titleAt looks for a title at an offset of a paragraph: a lead that runs in, or all the rest.
func (r headingReader) titleAt(h *heading, i, at int) {
	p := &r.body[i]
	rest := p.shown[at:]
	end := leadEnd(p, at)
	if h.level > 0 && len(rest) <= maxTitleBytes && (!opensLower(rest) || wordCount(rest) < 8) && (!endsItem(rest) || end == 0 && !hasVerb(rest)) || end == 0 && r.isTitle(i, at) {
		end, h.ownLine = len(rest), true
	}
	if end < 3 && h.level == 0 {
		h.ownLine = false
		return
	}
	h.title = strings.TrimRight(rest[:end], " \t.:-–—")
	h.look = r.lookOf(p, at, at+len(h.title))
	h.look.center = h.look.center && h.ownLine
	after := strings.TrimLeft(rest[end:], " \t\n.:–—")
	h.body = p.end() - len(strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(after, "-- "), "- "), " "))
}

func (r headingReader) lookOf(p *paragraph, start, end int) look {
	l := look{size: 1, capitals: isCapitals(p.shown[start:end]), center: p.Center}
	if p.Size > 0 && r.bodySize > 0 {
		l.size = p.Size / r.bodySize
	}
	if style, to := p.styledFrom(start); 4*(to-start) >= 3*(end-start) {
		l.style = style
	}
	return l
}

// styledFrom gives the emphasis that text has at an offset, and the offset at which it ends.
func (p *paragraph) styledFrom(at int) (style Style, end int) {
	const emphases = Bold | Italic | Underlined
	shift := p.shift()
	end = at
	for _, span := range p.Spans {
		if span.End+shift <= at || span.Style&emphases == 0 {
			continue
		}
		if span.Start+shift > end+1 && end >= shift || style != 0 && span.Style&style == 0 {
			break
		}
		if style == 0 {
			style = span.Style & emphases
		}
		style, end = style&span.Style, min(span.End+shift, len(p.shown))
	}
	return style, end
}

// isTitle reports whether all of a paragraph after an offset reads as a title.
func (r headingReader) isTitle(i, at int) bool {
	p := &r.body[i]
	text := p.shown[at:]
	if len(text) > maxTitleBytes || wordCount(text) > maxTitleWords || !mayOpenTitle(text) {
		return false
	}
	if mark := closingMark(text); mark == ',' || mark == ';' || endsItem(text) && !endsSentence(text) {
		return false
	}
	l := r.lookOf(p, at, len(p.shown))
	switch {
	case l.styled() || l.capitals:
		return !endsSentence(text) || wordCount(text) < 6 || !hasVerb(text)
	case isTitleCase(text):
		return true
	}
	// A title in small letters is known only by the text that it heads.
	own := p.markerAt(0)
	if wordCount(text) > 10 && own.Rank == numbering.NoKeyword || hasVerb(text) || i+1 == len(r.body) || endsSentence(text) && wordCount(text) > 5 ||
		closingMark(text) == ':' && wordCount(text) > 2 {
		return false
	}
	next := r.body[i+1].markerAt(0)
	if own.End == 0 && next.Depth > 1 && wordCount(text) <= 6 && !endsItem(text) {
		return true
	}
	return next.End == 0 && len(r.body[i+1].shown) > 60 || next.End > 0 && (next.Under(own.Number) || next.Last() == 1 && next.Alphabet != own.Alphabet)
}

func mayOpenTitle(text string) bool {
	text = strings.TrimLeft(text, "[*] ")
	return opensUpper(text) || opensCaseless(text) || len(text) > 2 && unicode.IsDigit(rune(text[0])) && strings.ContainsFunc(text, unicode.IsUpper) ||
		len(text) > 2 && opensUpper(text[1:]) && opensLower(text) // "eCommerce"
}

// leadEnd gives the length of a title that runs in at an offset, or 0.
func leadEnd(p *paragraph, at int) int {
	rest := p.shown[at:]
	if !mayOpenTitle(rest) {
		return 0
	}
	stop := phraseEnd(rest)
	if _, end := p.styledFrom(at); end > at && end < len(p.shown)-2 && end-at <= maxTitleBytes {
		lead, after := rest[:end-at], strings.TrimLeft(rest[end-at:], " \t")
		closed := endsSentence(lead) || strings.ContainsRune(".:-–—", firstRune(after))
		if (stop == 0 || stop >= len(lead)-1 || closed && wordCount(lead) < 12 && !hasVerb(lead)) &&
			(closed || !opensLower(after) && !strings.HasPrefix(after, ",") && closingMark(lead) != ',' && (stop == 0 || stop > len(lead)+24 || !isTitleCase(rest[:stop]))) {
			return len(lead)
		}
	}
	if stop > 0 {
		lead, words := rest[:stop], wordCount(rest[:stop])
		if isTitleCase(lead) && words <= maxTitleWords && (words < 8 || !hasVerb(lead)) || words <= 5 && !hasVerb(lead) && rest[stop] == '.' {
			return stop
		}
	}
	return unstoppedLeadEnd(p, at)
}

// phraseEnd gives the offset of the first full stop, colon or dash that more text follows, or 0.
func phraseEnd(text string) int {
	for i := 1; i < min(len(text)-2, maxTitleBytes); i++ {
		switch text[i] {
		case '.':
			after := strings.TrimLeft(text[i+1:], " \t")
			spaced := len(after) < len(text)-i-1 || opensUpper(after) && len(after) > 1 && opensLower(after[1:])
			if spaced && after != "" && !opensLower(after) && !isAbbreviation(lastWord(text[:i])) {
				return i
			}
		case ':':
			if after := strings.TrimLeft(text[i+1:], " \t"); len(after) < len(text)-i-1 && (len(text) > 80 || !isTitleCase(after)) {
				return i
			}
		case '-':
			if text[i+1] == ' ' && len(text) > 80 && opensUpper(text[i+2:]) {
				return i
			}
		case '\t', '\n':
			if len(text) > 80 || text[i] == '\n' {
				return i
			}
		case ' ':
			if after := text[i+1:]; (strings.HasPrefix(after, "- ") || strings.HasPrefix(after, "-- ") || strings.HasPrefix(after, "– ") || strings.HasPrefix(after, "—")) && len(text) > 80 {
				return i
			}
		}
	}
	return 0
}

func isAbbreviation(word string) bool {
	switch word {
	case "Mr", "Mrs", "Ms", "Dr", "St", "No", "NO", "Inc", "Ltd", "Co", "Corp", "INC", "LTD", "CO", "vs", "Sec", "Art":
		return true
	}
	return len(word) > 2 && word[len(word)-2] == '.' && unicode.IsLetter(rune(word[len(word)-1]))
}

// unstoppedLeadEnd finds a title in capitals that no punctuation closes: "TERM This Agreement lasts".
func unstoppedLeadEnd(p *paragraph, at int) int {
	rest, end := p.shown[at:], 0
	for word := range strings.SplitSeq(rest, " ") {
		if strings.ContainsFunc(word, unicode.IsLower) {
			if end > 4 && closingMark(rest[:end-1]) != ',' && opensWithAny(word+" ", "the ", "this ", "each ", "either ", "neither ", "any ", "all ", "in ", "if ", "no ", "except ", "subject ", "during ", "upon ") && opensUpper(word) {
				return end - 1
			}
			return 0
		}
		if end += len(word) + 1; end > maxTitleBytes/2 {
			break
		}
	}
	return 0
}
