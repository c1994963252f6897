package flow

import (
	"strconv"
	"strings"
)

const (
	// Bullet stands for every mark of an unordered list.
	Bullet = "•"
	// ListIndent is the indent, in points, of each level of a list that states none.
	ListIndent = 18
)

// largestSpelt is the number above which every format falls back to digits.
const largestSpelt = 3999

// Numeral spells a number in a format named as in Word (ST_NumberFormat). Others give digits.
func Numeral(n int, format string) string {
	if n < 1 || n > largestSpelt {
		return strconv.Itoa(n)
	}
	switch format {
	case "lowerLetter":
		return repeatedLetter(n, "abcdefghijklmnopqrstuvwxyz")
	case "russianLower":
		return repeatedLetter(n, "абвгдежзиклмнопрстуфхцчшщыэюя")
	case "upperLetter":
		return strings.ToUpper(Numeral(n, "lowerLetter"))
	case "russianUpper":
		return strings.ToUpper(Numeral(n, "russianLower"))
	case "lowerRoman":
		return strings.ToLower(roman(n))
	case "upperRoman":
		return roman(n)
	case "ordinal":
		return strconv.Itoa(n) + ordinalSuffix(n)
	case "cardinalText", "ordinalText":
		return inWords(n, format == "ordinalText")
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting", "taiwaneseCountingThousand":
		return ideographs(n)
	case "decimalZero":
		if n < 10 {
			return "0" + strconv.Itoa(n)
		}
	case "decimalEnclosedCircle", "decimalEnclosedCircleChinese":
		if n <= 20 {
			return string('①' + rune(n-1))
		}
	}
	return strconv.Itoa(n)
}

// FormatOfSample names the format whose first number is sample, as HTML and OpenDocument give it.
func FormatOfSample(sample string) string {
	switch sample {
	case "a":
		return "lowerLetter"
	case "A":
		return "upperLetter"
	case "i":
		return "lowerRoman"
	case "I":
		return "upperRoman"
	}
	return "decimal"
}

// repeatedLetter counts as word processors do: z, aa, bb.
func repeatedLetter(n int, alphabet string) string {
	letters := []rune(alphabet)
	return strings.Repeat(string(letters[(n-1)%len(letters)]), (n-1)/len(letters)+1)
}

func roman(n int) string {
	var text strings.Builder
	symbols := [...]string{"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"}
	for i, worth := range [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		for ; n >= worth; n -= worth {
			text.WriteString(symbols[i])
		}
	}
	return text.String()
}

func ordinalSuffix(n int) string {
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		return [...]string{"st", "nd", "rd"}[last-1]
	}
	return "th"
}

// inWords spells a number below 100 in English.
func inWords(n int, ordinal bool) string {
	if n >= 100 {
		return strconv.Itoa(n)
	}
	units := strings.Fields("One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen")
	if ordinal {
		units = strings.Fields("First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth")
	}
	if n < 20 {
		return units[n-1]
	}
	tens := strings.Fields("Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety")[n/10-2]
	switch {
	case n%10 != 0:
		return tens + "-" + strings.ToLower(units[n%10-1])
	case ordinal:
		return strings.TrimSuffix(tens, "y") + "ieth"
	}
	return tens
}

// ideographs spells a number below 100 as Chinese and Japanese count.
func ideographs(n int) string {
	digits := [...]string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
	switch {
	case n < 10:
		return digits[n]
	case n < 20:
		return "十" + digits[n%10]
	case n < 100:
		return digits[n/10] + "十" + digits[n%10]
	}
	return strconv.Itoa(n)
}
