package font

import (
	"slices"
	"strings"
	"sync"
)

// cffStrings is the text of the standard strings up to the small capitals (Adobe Technical Note 5176,
// appendix A). The first 149 follow the standard encoding.
var cffStrings = sync.OnceValue(func() []string {
	texts := slices.DeleteFunc(slices.Clone(standardFont("Helvetica").encoding[:]), func(text string) bool { return text == "" })
	const rest = "¹¬µ™Ð½±Þ¼÷¦°þ¾²®−ð×³©ÁÂÄÀÅÃÇÉÊËÈÍÎÏÌÑÓÔÖÒÕŠÚÛÜÙÝŸŽáâäàåãçéêëèíîïìñóôöòõšúûüùýÿž" +
		"!˝$$&´⁽⁾‥․0123456789,—.?ab¢deilmnorstﬀﬃﬄ₍₎ˆ-`ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return slices.Concat([]string{""}, texts, strings.Split(rest, ""))
})

// The keys of the top dictionary that matter here, and the number of standard strings.
const (
	cffCharset     = 15
	cffEncoding    = 16
	cffCharStrings = 17
	cffRegistry    = 12<<8 | 30
	cffFirstString = 391
)

// readCFF reads the glyph names and the built-in encoding of a Compact Font Format program.
func (p *program) readCFF(font table) {
	_, rest := cffIndex(font.from(font.uint(2, 1)))
	tops, rest := cffIndex(rest)
	names, _ := cffIndex(rest)
	if len(tops) == 0 {
		return
	}
	top := cffDict(tops[0])
	if _, keyedByCID := top[cffRegistry]; keyedByCID {
		return
	}
	textOf := func(id int) string {
		if id < len(cffStrings()) {
			return cffStrings()[id]
		}
		if id -= cffFirstString; id >= 0 && id < len(names) {
			return glyphText(string(names[id]))
		}
		return ""
	}
	for glyph, id := range cffCharsetIDs(font, top[cffCharset], font.uint(top[cffCharStrings], 2)) {
		p.glyphs[uint32(glyph)] = textOf(id)
	}
	if offset := top[cffEncoding]; offset == 0 {
		p.useStandardEncoding()
	} else if offset > 1 {
		p.readCFFEncoding(font.from(offset), textOf)
	}
}

func cffIndex(t table) (items []table, rest table) {
	count, size := t.uint(0, 2), t.uint(2, 1)
	if count == 0 || size > 4 {
		return nil, t.from(2)
	}
	data := t.from(2 + (count+1)*size) // offsets count from 1
	for i := range count {
		start := t.uint(3+i*size, size)
		items = append(items, data.slice(start, t.uint(3+(i+1)*size, size)-start))
	}
	return items, data.from(t.uint(3+count*size, size))
}

// cffDict gives each key's last operand, where that is a whole number that could be an offset.
func cffDict(t table) map[int]int {
	dict, operand := map[int]int{}, 0
	for i := 0; i < len(t); i++ {
		switch b := int(t[i]); {
		case b == 12:
			i++
			dict[b<<8|t.uint(i, 1)] = operand
		case b <= 21:
			dict[b] = operand
		case b == 28:
			operand, i = t.uint(i+1, 2), i+2
		case b == 29:
			operand, i = t.uint(i+1, 4), i+4
		case b == 30:
			for i++; i < len(t) && t[i]&0x0F != 0x0F; {
				i++
			}
		case b <= 246:
			operand = b - 139
		default:
			operand, i = (b-247)<<8+t.uint(i+1, 1)+108, i+1
		}
	}
	return dict
}

// cffCharsetIDs gives the string that names each glyph.
func cffCharsetIDs(font table, offset, count int) []int {
	ids := []int{0}
	if offset <= 2 {
		for offset == 0 && len(ids) < count {
			ids = append(ids, len(ids))
		}
		return ids
	}
	format := font.uint(offset, 1) // also the size of a range's length
	for t := font.from(offset + 1); len(ids) < count && len(t) > 0 && format <= 2; t = t.from(2 + format) {
		for i := range t.uint(2, format) + 1 {
			ids = append(ids, t.uint(0, 2)+i)
		}
	}
	return ids
}

func (p *program) readCFFEncoding(t table, textOf func(id int) string) {
	format, count, glyph := t.uint(0, 1), t.uint(1, 1), uint32(1)
	ranged := format & 1
	for t = t.from(2); count > 0; count, t = count-1, t.from(1+ranged) {
		for i := range t.uint(1, ranged) + 1 {
			p.codes[uint32(t.uint(0, 1)+i)] = p.glyphs[glyph]
			glyph++
		}
	}
	if format&0x80 != 0 {
		for i := range t.uint(0, 1) {
			p.codes[uint32(t.uint(1+3*i, 1))] = textOf(t.uint(2+3*i, 2))
		}
	}
}
