package markup

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

func (r *yamlReader) scalar(node *yaml.Node) any {
	isText := node.Style != 0 // quoted, a block, or tagged
	if node.Style&yaml.TaggedStyle != 0 {
		isText = node.Tag != "!!int" && node.Tag != "!!float" && node.Tag != "!!bool" && node.Tag != "!!null"
	}
	if isText || r.TextScalars {
		return node.Value
	}
	typed := coreScalar(node.Value)
	if r.KeepSpelling && !value.Absent(typed) && value.Text(typed) != node.Value {
		return &value.Sourced{Value: typed, Display: value.Written(node.Value)}
	}
	return typed
}

// coreScalar types a plain scalar by YAML 1.2, section 10.3.2. The parser's own typing is that of 1.1.
func coreScalar(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return value.Null{}
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	}
	if integer, ok := coreInteger(text); ok {
		return integer
	}
	if strings.Trim(text, "+-.eE0123456789") == "" {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	}
	return text
}

// longestInteger keeps a long run of digits, which is no number, from a quadratic conversion.
const longestInteger = 1000

func coreInteger(text string) (any, bool) {
	digits, base := text, 10
	if rest, found := strings.CutPrefix(text, "0x"); found {
		digits, base = rest, 16
	} else if rest, found := strings.CutPrefix(text, "0o"); found {
		digits, base = rest, 8
	}
	if text[0] > '9' || len(text) > longestInteger || base != 10 && strings.ContainsAny(digits, "+-") {
		return nil, false
	}
	integer, ok := new(big.Int).SetString(digits, base)
	switch {
	case !ok:
		return nil, false
	case integer.BitLen() > 53:
		return value.LongNumber(integer.String()), true
	}
	return float64(integer.Int64()), true
}
