package font

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// A predefined CMap is a character encoding under another name.
type predefined struct {
	space     codeSpace
	text      func(code uint32) string
	halfWidth bool // of its one-byte codes
}

// predefinedCMap gives nil for Identity and for names that it does not know.
func predefinedCMap(name string) *predefined {
	ascii := codeRange{"\x00", "\x80"}
	doubleByte := codeSpace{ascii, {"\x81\x00", "\xFE\xFF"}}
	halfWidth := !containsAny(name, "msp-", "GBKp", "ETenms", "KSCms-UHC-H", "KSCms-UHC-V") || strings.Contains(name, "-HW")
	switch {
	case containsAny(name, "UCS2", "UTF16"):
		space := codeSpace{{"\xD8\x00\xDC\x00", "\xDB\xFF\xDF\xFF"}, {"\x00\x00", "\xFF\xFF"}}
		return &predefined{space, utf16Text, strings.Contains(name, "-HW")}
	case strings.Contains(name, "UTF32"):
		return &predefined{space: codeSpace{{"\x00\x00\x00\x00", "\x00\x10\xFF\xFF"}}, text: func(code uint32) string { return string(rune(code)) }}
	case strings.Contains(name, "UTF8"):
		space := codeSpace{ascii, {"\xC0\x80", "\xDF\xBF"}, {"\xE0\x80\x80", "\xEF\xBF\xBF"}, {"\xF0\x80\x80\x80", "\xF7\xBF\xBF\xBF"}}
		return &predefined{space: space, text: legacyText(encoding.Nop, 0)}
	case strings.Contains(name, "RKSJ"):
		return &predefined{append(codeSpace{{"\xA0", "\xDF"}}, doubleByte...), legacyText(japanese.ShiftJIS, 0), halfWidth}
	case strings.HasPrefix(name, "EUC-"):
		return &predefined{doubleByte, legacyText(japanese.EUCJP, 0), halfWidth}
	case name == "H" || name == "V":
		return &predefined{text: legacyText(japanese.EUCJP, 0x8080)}
	case name == "GB-H" || name == "GB-V":
		return &predefined{text: legacyText(simplifiedchinese.GBK, 0x8080)}
	case strings.HasPrefix(name, "GB"):
		return &predefined{append(codeSpace{{"\x81\x30\x81\x30", "\xFE\x39\xFE\x39"}}, doubleByte...), legacyText(simplifiedchinese.GB18030, 0), halfWidth}
	case strings.Contains(name, "B5"):
		return &predefined{doubleByte, legacyText(traditionalchinese.Big5, 0), halfWidth}
	case name == "KSC-H" || name == "KSC-V":
		return &predefined{text: legacyText(korean.EUCKR, 0x8080)}
	case strings.HasPrefix(name, "KSC") && !strings.Contains(name, "Johab"):
		return &predefined{doubleByte, legacyText(korean.EUCKR, 0), halfWidth}
	case containsAny(name, "CNS-EUC", "Johab"): // no decoder: better unknown than taken for CIDs
		return &predefined{doubleByte, legacyText(encoding.Replacement, 0), halfWidth}
	}
	return nil
}

func utf16Text(code uint32) string {
	if code > 0xFFFF {
		return string(utf16.DecodeRune(rune(code>>16), rune(code&0xFFFF)))
	}
	return string(rune(code))
}

// legacyText decodes codes after setting highBits, which turns a 7-bit national code into its EUC form.
func legacyText(e encoding.Encoding, highBits uint32) func(uint32) string {
	return func(code uint32) string {
		text, _ := e.NewDecoder().Bytes(codeBytes(code | highBits))
		return string(text)
	}
}

//go:embed data/*.gz
var collectionFiles embed.FS

// A collection is one of Adobe's orderings of Chinese, Japanese or Korean glyphs.
type collection struct {
	characters []rune // by CID
	cids       func() map[rune]uint32
}

var collections = map[string]func() collection{
	"CNS1": lazyCollection("CNS1"), "GB1": lazyCollection("GB1"), "Japan1": lazyCollection("Japan1"), "Korea1": lazyCollection("Korea1"),
}

// collectionOf gives an empty collection for an ordering that it does not know.
func collectionOf(ordering string) collection {
	if load := collections[ordering]; load != nil {
		return load()
	}
	return collection{cids: func() map[rune]uint32 { return nil }}
}

func lazyCollection(ordering string) func() collection {
	return sync.OnceValue(func() collection {
		packed, _ := collectionFiles.ReadFile("data/" + ordering + ".gz")
		z, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			panic(err) // the file is part of the program
		}
		data, _ := io.ReadAll(z)
		characters, previous := make([]rune, len(data)/4), rune(0)
		for cid := range characters {
			previous += rune(binary.BigEndian.Uint32(data[4*cid:]))
			characters[cid] = previous
		}
		return collection{characters, sync.OnceValue(func() map[rune]uint32 { return firstCIDs(characters) })}
	})
}

// firstCIDs covers the alphabets, whose glyphs differ in width. Ideographs have the font's default.
func firstCIDs(characters []rune) map[rune]uint32 {
	cids := map[rune]uint32{}
	for cid, r := range slices.Backward(characters) {
		if r < 0x3400 || r >= 0xFF00 {
			cids[r] = uint32(cid)
		}
	}
	return cids
}
