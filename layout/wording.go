package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What the wording of a line says about it. These run on every line, so none uses a pattern.

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func opensLower(text string) bool { return unicode.IsLower(firstRune(text)) }
func opensUpper(text string) bool { return unicode.IsUpper(firstRune(text)) }

// opensCaseless reports whether text opens with a letter of a script that has no capitals.
func opensCaseless(text string) bool {
	r := firstRune(text)
	return r >= 0x590 && unicode.Is(unicode.Lo, r)
}

// closingMark gives the last character, looking inside closing quotes and brackets.
func closingMark(text string) rune {
	for {
		r, size := utf8.DecodeLastRuneInString(text)
		if r != '"' && r != '”' && r != '’' && r != ')' && r != ']' {
			return r
		}
		text = text[:len(text)-size]
	}
}

func endsSentence(text string) bool {
	switch closingMark(text) {
	case '.', '!', '?', ':', '。', '：':
		return true
	}
	return false
}

// endsItem reports whether text ends as a sentence or an item of a list does.
func endsItem(text string) bool {
	for _, link := range [...]string{"; and", "; or", "; and/or", "; and,", "; or,", ":-", ":—"} {
		if strings.HasSuffix(text, link) {
			return true
		}
	}
	return endsSentence(text) || closingMark(text) == ';'
}

// isCapitals reports whether text has several capitals and no small letter.
func isCapitals(text string) bool {
	capitals := 0
	for _, r := range text {
		if unicode.IsLower(r) {
			return false
		}
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals > 1
}

// isTitleCase reports whether text opens with a capital, as do all its words but the minor ones.
func isTitleCase(text string) bool {
	capitals := 0
	for word := range strings.SplitSeq(text, " ") {
		word = strings.TrimLeft(word, "([“\"")
		if opensUpper(word) {
			capitals++
		} else if opensLower(word) && (capitals == 0 || !isMinorWord(strings.TrimRight(word, ",;.:)"))) {
			return false
		}
	}
	return capitals > 0
}

func isMinorWord(word string) bool {
	switch word {
	case "a", "an", "the", "and", "or", "and/or", "nor", "but", "of", "to", "in", "on", "at", "by", "for", "from", "with", "without", "upon",
		"under", "as", "into", "after", "before", "between", "during", "against", "regarding", "not", "be", "etc", "this", "its", "per", "than", "that", "over", "vs",
		"which", "if", "when", "within", "through", "about", "up", "out":
		return true
	}
	return false
}

// hasVerb reports whether text holds a word that makes a sentence of it.
func hasVerb(text string) bool {
	for word := range strings.SplitSeq(text, " ") {
		if len(word) > 6 {
			continue
		}
		switch strings.ToLower(word) {
		case "shall", "will", "must", "may", "is", "are", "was", "were", "has", "have", "means", "agree", "agrees", "hereby", "does":
			return true
		}
	}
	return false
}

// endsInReference reports whether a line ends in a word that a number must follow.
func endsInReference(text string) bool {
	switch strings.TrimSuffix(strings.ToLower(lastWord(text)), "s") {
	case "section", "subsection", "clause", "sub-clause", "paragraph", "subparagraph", "article", "schedule", "exhibit", "no.", "§", "sec.", "art.":
		return true
	}
	return false
}

// endsOpen reports whether a line ends in a word or a mark that no paragraph ends in.
func endsOpen(text string) bool {
	switch lastWord(text) {
	case "a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with", "under", "this", "such", "any", "its", "that", "as":
		return true
	}
	return false
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

func wordCount(text string) int { return strings.Count(text, " ") + 1 }

// opensWithAny reports whether text opens with one of the phrases, in any case.
func opensWithAny(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if len(text) >= len(phrase) && text[0]|0x20 == phrase[0]|0x20 && strings.EqualFold(text[:len(phrase)], phrase) {
			return true
		}
	}
	return false
}

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// isSigningLabel reports whether text opens as a line of a signature block does.
func isSigningLabel(text string) bool {
	return opensSignature(text) || opensWithAny(text, "name:", "title:", "its:", "date:", "position:", "print name", "printed name")
}

func opensSignature(text string) bool {
	return opensWithAny(text, "by:", "by_", "by _", "by /s/", "/s/", "signature:", "signature_", "signature _", "signed:", "per:")
}

func isCompanyName(text string) bool {
	return len(text) < 80 && strings.Contains(text, " ") && isSuffix(lastWord(text))
}

// isSuffix knows the words that give a company's legal form.
func isSuffix(word string) bool {
	switch word {
	case "AG", "AB", "AS", "SA", "SE", "NV", "BV", "LP", "KG", "KK", "SAS", "SL", "Oy", "ApS", "A/S", "ASA":
		return true
	}
	if len(word) > len("incorporated.") {
		return false
	}
	switch strings.ToLower(strings.TrimRight(word, ".")) {
	case "inc", "incorporated", "llc", "l.l.c", "ltd", "limited", "corp", "corporation", "co", "plc", "gmbh", "l.p", "llp", "l.l.p", "lllp", "pllc", "p.c", "ulc", "pty", "pte", "bhd",
		"s.a", "b.v", "n.v", "n.a", "s.p.a", "s.r.l", "srl", "sarl", "s.a.s", "s.l", "k.k", "ltda":
		return true
	}
	return false
}
