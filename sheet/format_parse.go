package sheet

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A section is one part of a format code, between semicolons (ECMA-376 1, 18.8.31).
type section struct {
	tokens   []token
	operator string // of a condition such as [<=9999999], or ""
	operand  float64
	shift    int // the power of ten that percent signs and scaling commas multiply by
	grouped  bool
	elapsed  bool
	letters  string // those that are not quoted, escaped or in brackets, in lower case
}

type token struct {
	kind tokenKind
	text string
}

type tokenKind uint8

const (
	tokenLiteral tokenKind = iota
	tokenDigit             // 0, # or ?
	tokenPoint
	tokenExponent
	tokenSlash
	tokenGeneral
)

// longestCode is twice what a spreadsheet program allows; the rest of a code is ignored.
const longestCode = 512

func parseSections(code string) []section {
	sections := make([]section, 1)
	for code = code[:min(len(code), longestCode)]; code != ""; {
		if code[0] == ';' {
			sections, code = append(sections, section{}), code[1:]
		} else {
			code = sections[len(sections)-1].readToken(code)
		}
	}
	return sections
}

func (s *section) add(kind tokenKind, text string) { s.tokens = append(s.tokens, token{kind, text}) }

func cutRune(text string) (first, rest string) {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], text[size:]
}

// readToken reads the start of a code, and gives the rest.
func (s *section) readToken(code string) string {
	first, rest := cutRune(code)
	switch first {
	case `"`:
		first, rest, _ = strings.Cut(rest, `"`)
		s.add(tokenLiteral, first)
	case `\`:
		first, rest = cutRune(rest)
		s.add(tokenLiteral, first)
	case "_":
		_, rest = cutRune(rest)
		s.add(tokenLiteral, " ")
	case "*":
		_, rest = cutRune(rest)
	case "[":
		first, rest, _ = strings.Cut(rest, "]")
		s.readBracket(first)
	case "0", "#", "?":
		s.add(tokenDigit, first)
	case ".":
		s.add(tokenPoint, first)
	case "/":
		s.add(tokenSlash, first)
	case "@":
		s.add(tokenGeneral, first)
	case "%":
		s.shift += 2
		s.add(tokenLiteral, first)
	case ",":
		s.readComma(strings.TrimLeft(rest, ","))
	default:
		return s.readWord(code)
	}
	return rest
}

func (s *section) readWord(code string) string {
	const general = "general"
	first, rest := cutRune(code)
	switch {
	case strings.EqualFold(code[:min(len(code), len(general))], general):
		s.add(tokenGeneral, "")
		return code[len(general):]
	case strings.EqualFold(first, "e") && strings.IndexAny(rest, "+-") == 0:
		s.add(tokenExponent, code[:2])
		return code[2:]
	}
	s.letters += strings.ToLower(first)
	s.add(tokenLiteral, first)
	return rest
}

// readComma tells a thousands separator, which digits follow, from a comma that divides by a thousand.
func (s *section) readComma(rest string) {
	switch n := len(s.tokens); {
	case n == 0 || s.tokens[n-1].kind != tokenDigit && s.tokens[n-1].kind != tokenPoint:
		s.add(tokenLiteral, ",")
	case strings.IndexAny(rest, "0#?") == 0:
		s.grouped = true
	default:
		s.shift -= 3
	}
}

func (s *section) readBracket(inside string) {
	operand := strings.TrimLeft(inside, "<>=")
	switch {
	case strings.HasPrefix(inside, "$"):
		currency, _, _ := strings.Cut(inside[1:], "-")
		s.add(tokenLiteral, currency)
	case operand != inside:
		s.operator = inside[:len(inside)-len(operand)]
		s.operand, _ = strconv.ParseFloat(strings.TrimSpace(operand), 64)
	case inside != "" && strings.Trim(inside, "hmsHMS") == "":
		s.elapsed = true
	}
}

func (s *section) kind() formatKind {
	letters := strings.ReplaceAll(s.letters, "ampm", "")
	clock := strings.ContainsAny(letters, "hs")
	switch {
	case s.elapsed:
		return formatNumber
	case strings.ContainsAny(letters, "dy"), strings.Contains(letters, "mmm"), !clock && strings.Contains(letters, "m"):
		return formatDate
	case clock:
		return formatTime
	}
	return formatNumber
}

func (s *section) accepts(n float64) bool {
	return n < s.operand && strings.Contains(s.operator, "<") ||
		n > s.operand && strings.Contains(s.operator, ">") ||
		n == s.operand && strings.Contains(s.operator, "=")
}
