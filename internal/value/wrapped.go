package value

import (
	"regexp"
	"sync"
)

// wrappers are the ways in which pages and endpoints dress JSON. Group 1 is the inside.
var wrappers = sync.OnceValue(func() []*regexp.Regexp {
	const name = `[\pL_$][\pL\d_$]*(?:\.[\pL\d_$]+|\[["'][^"']*["']\])*`
	var compiled []*regexp.Regexp
	for _, pattern := range []string{
		`(?:/\*|//)?\s*<!\[CDATA\[\s*(?:\*/)?(.*?)(?:/\*|//)?\s*\]\]>\s*(?:\*/)?`,
		`(?://)?\s*<!--(.*?)(?://)?\s*-->`,
		`(?:\)\]\}',?|while\s*\(1\);|for\s*\(;;\);)(.*)`,
		`(?:/\*\*/\s*)?` + name + `\s*\((.*)\)\s*;?`,
		`(?:(?:var|let|const)\s+)?` + name + `\s*=(.*?);?`,
	} {
		compiled = append(compiled, regexp.MustCompile(`(?s)^`+pattern+`$`))
	}
	return compiled
})

// ParseWrappedJSON is [ParseJSON], and when that fails tries again without one wrapper: comment or
// CDATA guards, a prefix such as )]}', a JSONP call, or an assignment. Nothing is evaluated.
func ParseWrappedJSON(text string) (any, error) {
	v, err := ParseJSON(text)
	if err == nil {
		return v, nil
	}
	text = Trim(text)
	if v, err := ParseJSON(text); err == nil { // after a byte order mark
		return v, nil
	}
	for _, wrapper := range wrappers() {
		if found := wrapper.FindStringSubmatch(text); found != nil {
			if v, err := ParseJSON(Trim(found[1])); err == nil {
				return v, nil
			}
		}
	}
	return nil, err
}
