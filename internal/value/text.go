package value

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// InstantLayout is how a moment is written: UTC, with milliseconds.
const InstantLayout = "2006-01-02T15:04:05.000Z"

// Text gives the text form: "" for missing and null, JSON for lists and objects.
func Text(v any) string {
	switch v := Plain(v).(type) {
	case nil, Null:
		return ""
	case string:
		return v
	case float64:
		return string(AppendNumber(nil, v))
	case Instant:
		return v.ISO()
	case Handle:
		data, _ := v.Data() // callers that can report the error Resolve first
		return Text(data)
	default:
		return JSON(v)
	}
}

// ISO writes the moment in [InstantLayout].
func (t Instant) ISO() string {
	if t.Nanosecond() != 0 {
		return t.UTC().Format(InstantLayout)
	}
	var buffer [32]byte
	text := t.UTC().AppendFormat(buffer[:0], time.RFC3339) // the time package has a quick way for this layout
	return string(append(text[:len(text)-1], ".000Z"...))
}

// AppendNumber writes a number as JavaScript does.
func AppendNumber(dst []byte, f float64) []byte {
	size := math.Abs(f)
	switch {
	case size < 1<<53 && f == math.Trunc(f):
		return strconv.AppendInt(dst, int64(f), 10)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size >= 1e21 || size < 1e-6:
		dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
		if n := len(dst); dst[n-2] == '0' && dst[n-3] == '-' { // 1e-07 is written 1e-7
			dst = append(dst[:n-2], dst[n-1])
		}
		return dst
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}

// IsSpace reports whether JavaScript's \s matches r.
func IsSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r'
	}
	return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r)
}

// Trim removes white space from both ends.
func Trim(s string) string { return strings.TrimFunc(s, IsSpace) }

// Collapse turns each run of white space into one space, and trims.
func Collapse(s string) string {
	afterSpace := true
	for _, r := range s {
		space := IsSpace(r)
		if space && (afterSpace || r != ' ') {
			return joinWords(s)
		}
		afterSpace = space
	}
	return strings.TrimSuffix(s, " ")
}

func joinWords(s string) string {
	var joined strings.Builder
	joined.Grow(len(s))
	for word := range strings.FieldsFuncSeq(s, IsSpace) {
		if joined.Len() > 0 {
			joined.WriteByte(' ')
		}
		joined.WriteString(word)
	}
	return joined.String()
}
