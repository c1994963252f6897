package sheet

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// A numberDisplay shows numbers by a format code, with a point for decimals and a comma for thousands.
type numberDisplay []section

func (d numberDisplay) Show(stored any) string {
	n, ok := stored.(float64)
	if !ok {
		return value.Text(stored)
	}
	s, signed := d.choose(n)
	text, zero := s.show(math.Abs(n))
	if text = strings.TrimSpace(text); n < 0 && signed && !zero {
		return "-" + text
	}
	return text
}

// choose gives a number's section, and whether a minus is due: a section for negatives writes its own.
func (d numberDisplay) choose(n float64) (s *section, signed bool) {
	first := &d[0]
	count := min(len(d), 3)
	if last := d[count-1].tokens; count > 1 && slices.Contains(last, token{tokenGeneral, "@"}) {
		count-- // it is for text
	}
	switch {
	case first.operator == "" && (count == 1 || n > 0 || n == 0 && count == 2):
		return first, true
	case first.accepts(n):
		return first, first.operand > 0 || strings.Contains(first.operator, ">")
	case count == 1:
		return &section{tokens: []token{{kind: tokenGeneral}}}, true
	case d[1].accepts(n):
		return &d[1], d[1].operand > 0 || strings.Contains(d[1].operator, ">")
	case d[1].operator == "" && (count == 2 || n < 0):
		return &d[1], count == 2 && first.operator != "" && first.operand != 0
	}
	return &d[count-1], true
}

func indexOf(tokens []token, kind tokenKind) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.kind == kind })
}

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.kind == tokenDigit {
			count++
		}
	}
	return count
}

// show writes a number that is not negative, and reports whether it was rounded to zero.
func (s *section) show(n float64) (text string, zero bool) {
	if at := indexOf(s.tokens, tokenGeneral); at >= 0 {
		cell := layout.SheetCell{Kind: layout.CellNumber, Number: n}
		return fillWhole(s.tokens[:at], "", false) + cell.Shown() + fillWhole(s.tokens[at+1:], "", false), n == 0
	}
	if at := indexOf(s.tokens, tokenSlash); at > 0 && countDigits(s.tokens[:at]) > 0 {
		if text, ok := showFraction(s.tokens[:at], s.tokens[at+1:], n); ok {
			return text, n == 0
		}
	}
	if at := indexOf(s.tokens, tokenExponent); at >= 0 {
		return s.showScientific(at, n), n == 0
	}
	text, digits := s.showDecimal(s.tokens, n, s.shift)
	return text, digits == 0 && (n == 0 || countDigits(s.tokens) > 0)
}

// showDecimal writes n × 10^shift, and counts the digits of its whole part and its places.
func (s *section) showDecimal(tokens []token, n float64, shift int) (text string, count int) {
	point := indexOf(tokens, tokenPoint)
	if point < 0 {
		digits := roundedDigits(n, shift)
		return fillWhole(tokens, digits, s.grouped), len(digits)
	}
	places := countDigits(tokens[point:])
	digits := roundedDigits(n, shift+places)
	padded := strings.Repeat("0", max(0, places-len(digits))) + digits
	whole, fraction := padded[:len(padded)-places], strings.TrimRight(padded[len(padded)-places:], "0")
	if text = fillWhole(tokens[:point], whole, s.grouped); countDigits(tokens[:point]) == 0 && places > 0 {
		text += whole
	}
	for _, t := range tokens[point:] {
		switch {
		case t.kind != tokenDigit:
			text += t.text
		case fraction != "":
			text, fraction = text+fraction[:1], fraction[1:]
		default:
			text += padding(t)
		}
	}
	return text, len(digits)
}

// padding is what a placeholder shows when no digit is left for it.
func padding(t token) string {
	switch t.text {
	case "#":
		return ""
	case "?":
		return " "
	}
	return "0"
}

// fillWhole puts digits into placeholders from the right. The first takes all that are left.
func fillWhole(tokens []token, digits string, grouped bool) string {
	var reversed []string
	placed, first := 0, indexOf(tokens, tokenDigit)
	place := func(digit string) {
		if grouped && placed > 0 && placed%3 == 0 && digit != "" && digit != " " {
			reversed = append(reversed, ",")
		}
		reversed = append(reversed, digit)
		placed++
	}
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.kind != tokenDigit:
			reversed = append(reversed, t.text)
		case digits == "":
			place(padding(t))
		default:
			for more := true; more; more = i == first && digits != "" {
				place(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		}
	}
	slices.Reverse(reversed)
	return strings.Join(reversed, "")
}

// roundedDigits gives n × 10^shift as a whole number, or "" for zero. It rounds the 15 decimal
// digits that a spreadsheet keeps, half up, so 1.005 gives 1.01 although its binary value is lower.
func roundedDigits(n float64, shift int) string {
	digits, power := decimalDigits(n)
	if power += shift - 14; power < 0 {
		unit := int64(math.Pow10(min(-power, 18)))
		digits, power = (digits+unit/2)/unit, 0
	}
	if digits == 0 {
		return ""
	}
	return strconv.FormatInt(digits, 10) + strings.Repeat("0", power)
}

// decimalDigits gives the first 15 digits of n, and the power of ten of the first.
func decimalDigits(n float64) (digits int64, power int) {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(n, 'e', 14, 64), "e")
	digits, _ = strconv.ParseInt(mantissa[:1]+mantissa[2:], 10, 64)
	power, _ = strconv.Atoi(exponent)
	return digits, power
}

// showScientific keeps the exponent a multiple of the whole part's width, as in ##0.0E+0.
func (s *section) showScientific(at int, n float64) string {
	mantissa := s.tokens[:at]
	whole := mantissa
	if point := indexOf(mantissa, tokenPoint); point >= 0 {
		whole = mantissa[:point]
	}
	width := max(1, countDigits(whole))
	_, power := decimalDigits(n)
	power -= (power%width + width) % width
	text, digits := s.showDecimal(mantissa, n, -power)
	if digits > width+countDigits(mantissa[len(whole):]) { // 9.99 was rounded to 10.0
		power += width
		text, _ = s.showDecimal(mantissa, n, -power)
	}
	mark := strings.TrimSuffix(s.tokens[at].text, "-")
	if power < 0 {
		mark = mark[:1] + "-"
	}
	return text + mark + fillWhole(s.tokens[at+1:], strconv.Itoa(max(power, -power)), false)
}

// showFraction writes "# ?/?", "?/?" or "# ?/8", given the tokens before and after the slash.
func showFraction(before, after []token, n float64) (string, bool) {
	start := len(before)
	for start > 0 && before[start-1].kind != tokenDigit {
		start--
	}
	for start > 0 && before[start-1].kind == tokenDigit {
		start--
	}
	rest := fillWhole(after, "", false)
	fixed, size := leadingDigits([]byte(rest))
	if fixed == 0 && countDigits(after) == 0 || n >= 1e15 {
		return "", false
	}
	mixed, whole := countDigits(before[:start]) > 0, 0.0
	if mixed {
		whole, n = math.Modf(n)
	}
	denominator := fixed
	if fixed == 0 {
		denominator = bestDenominator(n, int(math.Pow10(min(countDigits(after), 4)))-1)
		rest = fillWhole(after, strconv.Itoa(denominator), false)
		if at := strings.IndexAny(rest, "0123456789"); strings.TrimSpace(rest[:at]) == "" {
			rest = rest[at:]
		}
		size = strings.LastIndexAny(rest, "0123456789") + 1
	}
	numerator := math.Round(n * float64(denominator))
	if mixed && (numerator == 0 || numerator == float64(denominator)) {
		wholeTokens := before[:start]
		for wholeTokens[len(wholeTokens)-1].kind != tokenDigit {
			wholeTokens = wholeTokens[:len(wholeTokens)-1]
		}
		return fillWhole(wholeTokens, value.Text(whole+numerator/float64(denominator)), false) + rest[size:], true
	}
	return fillWhole(before[:start], roundedDigits(whole, 0), false) + fillWhole(before[start:], value.Text(numerator), false) + "/" + rest, true
}

func bestDenominator(n float64, most int) int {
	best, least := 1, math.Inf(1)
	for denominator := 1; denominator <= most && least > 0; denominator++ {
		scale := float64(denominator)
		if miss := math.Abs(n - math.Round(n*scale)/scale); miss < least {
			best, least = denominator, miss
		}
	}
	return best
}
