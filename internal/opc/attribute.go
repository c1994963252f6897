package opc

import (
	"bytes"
	"iter"
	"strconv"
)

// Attrs yields the local name and the still escaped value of each attribute of the current start tag.
// It is the quick way to read several numbers or keywords.
func (x *Scanner) Attrs() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, raw []byte) bool) {
		for name, raw, _, rest := nextAttribute(x.rest); name != nil && yield(name, raw); {
			name, raw, _, rest = nextAttribute(rest)
		}
	}
}

// nextAttribute gives a nil name when there is none left.
func nextAttribute(tag []byte) (name, raw []byte, prefixed bool, rest []byte) {
	at, start := 0, 0
	for ; at < len(tag) && tag[at] <= ' '; at++ {
		start++
	}
	for ; at < len(tag) && tag[at] != '=' && tag[at] > ' '; at++ {
		if tag[at] == ':' {
			start, prefixed = at+1, true
		}
	}
	name = tag[start:at]
	for at < len(tag) && tag[at] != '"' && tag[at] != '\'' {
		at++
	}
	if at == len(tag) {
		return nil, nil, false, nil
	}
	size := bytes.IndexByte(tag[at+1:], tag[at])
	if size < 0 {
		return nil, nil, false, nil
	}
	return name, tag[at+1 : at+1+size], prefixed, tag[at+2+size:]
}

// Attr gives the value of the current start tag's first attribute with a local name, or nil.
// The bytes are valid until the next call.
func (x *Scanner) Attr(local string) []byte {
	for name, raw := range x.Attrs() {
		if string(name) != local {
			continue
		}
		if bytes.IndexByte(raw, '&') < 0 {
			return raw
		}
		x.spare = AppendUnescaped(x.spare[:0], raw)
		return x.spare
	}
	return nil
}

// AttrText is Attr as a string that may be kept.
func (x *Scanner) AttrText(local string) string { return string(x.Attr(local)) }

// AttrInt reads a whole number, or gives fallback.
func (x *Scanner) AttrInt(local string, fallback int) int {
	raw := x.Attr(local)
	if len(raw) == 0 {
		return fallback
	}
	if n, err := strconv.Atoi(string(raw)); err == nil {
		return n
	}
	return fallback
}

// AttrBool reports whether an attribute is present and true.
func (x *Scanner) AttrBool(local string) bool { return IsTrue(x.Attr(local)) }

// IsTrue reads the spellings of a boolean attribute.
func IsTrue(raw []byte) bool {
	return string(raw) == "1" || string(raw) == "true" || string(raw) == "on"
}

// RelationshipID gives r:id under any prefix, and not a plain id that may stand beside it.
func (x *Scanner) RelationshipID() string {
	for name, raw, prefixed, rest := nextAttribute(x.rest); name != nil; name, raw, prefixed, rest = nextAttribute(rest) {
		if prefixed && string(name) == "id" {
			return string(raw)
		}
	}
	return ""
}
