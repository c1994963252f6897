package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Float gives the size of a number. ok is false for any other value.
func Float(v any) (f float64, ok bool) {
	switch v := Plain(v).(type) {
	case float64:
		return v, true
	case LongNumber:
		f, _ = strconv.ParseFloat(string(v), 64)
		return f, true
	}
	return 0, false
}

// AsNumber gives the number that an expression takes v for: a number itself, a boolean as 1 or 0,
// or text that is a JavaScript numeric literal. Anything else gives missing.
func AsNumber(v any) any {
	switch plain := Plain(v).(type) {
	case float64, LongNumber:
		return plain
	case bool:
		if plain {
			return 1.0
		}
		return 0.0
	case string:
		return numericLiteral(Trim(plain))
	}
	return nil
}

func numericLiteral(text string) any {
	if len(text) > 2 && text[0] == '0' && strings.ContainsRune("xXoObB", rune(text[1])) && !strings.Contains(text, "_") {
		if n, err := strconv.ParseUint(text, 0, 64); err == nil {
			return float64(n)
		}
	}
	if text == "" || strings.Trim(text, "0123456789+-.eE") != "" || strings.Contains(text, "_") {
		return nil
	}
	if n, ok := ParseNumber(text); ok {
		return n
	}
	return nil
}

// sureDigits is how many digits any float64 keeps.
const sureDigits = 15

// ParseNumber reads a decimal literal as a float64 or, if that would lose digits, a LongNumber.
// One with an exponent is always a float64.
func ParseNumber(literal string) (any, bool) {
	f, err := strconv.ParseFloat(literal, 64)
	if len(literal) <= sureDigits {
		return f, err == nil
	}
	unsigned, negative := strings.CutPrefix(literal, "-")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(unsigned, "+"), ".")
	if !allDigits(whole) || !allDigits(fraction) {
		return f, err == nil
	}
	digits := cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		digits += "." + fraction
	}
	if fraction == "" && math.Abs(f) < 1<<53 || fraction != "" && spells(digits, len(fraction), math.Abs(f)) {
		return f, true
	}
	if negative {
		digits = "-" + digits
	}
	return LongNumber(digits), true
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// spells reports whether a decimal is f itself, or the noise of printing a short f in full: 4.4000000000000004.
func spells(digits string, places int, f float64) bool {
	const printedDigits = 17
	var buffer [32]byte
	shortest := string(strconv.AppendFloat(buffer[:0], f, 'f', -1, 64))
	return shortest == digits || significant(shortest) <= sureDigits && significant(digits) <= printedDigits &&
		strconv.FormatFloat(f, 'f', places, 64) == digits
}

func significant(digits string) int {
	digits = strings.TrimLeft(digits, "0.")
	return len(digits) - strings.Count(digits, ".")
}

// IsWhole reports whether n has no fraction.
func (n LongNumber) IsWhole() bool { return !strings.Contains(string(n), ".") }

// Trunc cuts n toward zero.
func (n LongNumber) Trunc() any {
	digits, _, _ := strings.Cut(string(n), ".")
	whole, _ := ParseNumber(digits)
	return whole
}

// Round gives n with at most so many decimals.
func (n LongNumber) Round(places int) any {
	exact, ok := new(big.Rat).SetString(string(n))
	if !ok {
		return n
	}
	rounded, _ := ParseNumber(exact.FloatString(places))
	return rounded
}

// Calculate applies + - * / or % to two numbers. It works in decimals, so 0.1 + 0.2 is 0.3,
// unless an operand has more than 15 digits. The result is missing when it is no finite number.
func Calculate(op byte, a, b any) any {
	x, okX := Float(a)
	y, okY := Float(b)
	if !okX || !okY {
		return nil
	}
	if i, j := bigPair(a, b); i != nil && op != '/' && (op != '%' || y != 0) {
		operations := map[byte]func(x, y *big.Int) *big.Int{'+': i.Add, '-': i.Sub, '*': i.Mul, '%': i.Rem}
		result, _ := ParseNumber(operations[op](i, j).String())
		return result
	}
	result := calculateDecimal(op, x, y)
	if math.IsNaN(result) || math.IsInf(result, 0) {
		return nil
	}
	return result
}

func calculateDecimal(op byte, x, y float64) float64 {
	m, unitX := decimal(x)
	n, unitY := decimal(y)
	unit := max(unitX, unitY)
	if op == '*' {
		if unit = unitX * unitY; unit != 0 && unit <= 1e22 && math.Abs(m*n) < 1<<53 {
			return m * n / unit
		}
		return x * y
	}
	if m, n = m*(unit/unitX), n*(unit/unitY); unitX == 0 || unitY == 0 || math.Abs(m)+math.Abs(n) >= 1<<53 {
		m, n, unit = x, y, 1
	}
	switch op {
	case '+':
		return (m + n) / unit
	case '-':
		return (m - n) / unit
	case '/':
		return m / n
	}
	return math.Mod(m, n) / unit
}

// decimal gives f as an integer of at most 15 digits over a power of ten, or a unit of 0.
func decimal(f float64) (digits, unit float64) {
	for unit = 1; unit <= 1e15 && math.Abs(f*unit) < 1e15; unit *= 10 {
		if digits = math.Round(f * unit); digits/unit == f {
			return digits, unit
		}
	}
	return 0, 0
}

// bigPair gives two integers in full when at least one is a LongNumber, and otherwise nil.
func bigPair(a, b any) (i, j *big.Int) {
	_, bigA := Plain(a).(LongNumber)
	_, bigB := Plain(b).(LongNumber)
	if !bigA && !bigB {
		return nil, nil
	}
	i, okA := new(big.Int).SetString(Text(a), 10)
	j, okB := new(big.Int).SetString(Text(b), 10)
	if !okA || !okB {
		return nil, nil
	}
	return i, j
}

// CompareNumbers orders two numbers, exactly for integers of any size.
func CompareNumbers(a, b any) int {
	if i, j := bigPair(a, b); i != nil {
		return i.Cmp(j)
	}
	x, _ := Float(a)
	y, _ := Float(b)
	return cmp.Compare(x, y)
}

// Length counts UTF-16 code units, as JavaScript does.
func Length(s string) int {
	units := 0
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}

// CompareTexts orders texts by UTF-16 code unit, as JavaScript does.
func CompareTexts(a, b string) int {
	for i := range min(len(a), len(b)) {
		// Only characters beyond U+FFFF (first byte F0 and up) and U+E000 to U+FFFF (EE, EF) change places.
		if x, y := a[i], b[i]; x != y {
			if min(x, y) >= 0xee && (x >= 0xf0) != (y >= 0xf0) {
				return cmp.Compare(y, x)
			}
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(len(a), len(b))
}
