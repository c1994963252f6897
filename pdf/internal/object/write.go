package object

import (
	"fmt"
	"strconv"
)

// A writer makes a PDF of objects that are numbered from 1 in the order given.
type writer struct {
	out, table []byte
	count      int
}

func (w *writer) add(body []byte) {
	if w.count++; w.count == 1 {
		w.out = append(w.out, "%PDF-1.7\n"...)
	}
	w.table = fmt.Appendf(w.table, "%010d 00000 n \n", len(w.out))
	w.out = fmt.Appendf(w.out, "%d 0 obj\n%s\nendobj\n", w.count, body)
}

func (w *writer) finish(trailer string) []byte {
	const ending = "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[1]d%[3]s>>\nstartxref\n%d\n%%%%EOF\n"
	return fmt.Appendf(w.out, ending, w.count+1, w.table, trailer, len(w.out))
}

// keyStub is a PDF with no pages and the same encryption. pdfcpu parses all of a file that it is given.
func keyStub(settings Value, id []byte) []byte {
	var w writer
	w.add([]byte("<</Type/Catalog/Pages 2 0 R>>"))
	w.add([]byte("<</Type/Pages/Kids[]/Count 0>>"))
	w.add(appendValue(nil, settings, 4, true))
	return w.finish(fmt.Sprintf("/Root 1 0 R/Encrypt 3 0 R/ID[<%x><%[1]x>]", id))
}

// WithoutPassword gives the file in a form that another program can open, so that
// the password need not stand on a command line, where other users could see it.
func (f *File) WithoutPassword() []byte {
	if !f.locked {
		return f.data
	}
	const depth = 32
	var w writer
	for number := 1; number < len(f.places); number++ {
		v := f.object(number)
		data, err := v.storedBytes()
		if err != nil {
			w.add(appendValue(nil, v, depth, false))
			continue
		}
		members := appendMembers(nil, v, depth, false, "Length")
		w.add(fmt.Appendf(nil, "<<%s/Length %d>>\nstream\n%s\nendstream", members, len(data), data))
	}
	w.add(appendValue(nil, f.Catalog(), depth, false))
	return w.finish(fmt.Sprintf("/Root %d 0 R", w.count))
}

// appendValue spells a value to a depth, with its strings decrypted and, if inline, its references replaced.
func appendValue(out []byte, v Value, depth int, inline bool) []byte {
	const maxInline = 1 << 16
	if inline && len(out) < maxInline {
		v = v.resolve()
	}
	switch {
	case v.kind == Dict && depth > 0:
		return append(appendMembers(append(out, "<<"...), v, depth, inline, ""), ">>"...)
	case v.kind == Array && depth > 0:
		out = append(out, '[')
		s := Scanner{Data: v.data}
		for item, ok := v.next(&s); ok; item, ok = v.next(&s) {
			out = append(appendValue(out, item, depth-1, inline), ' ')
			item.skip(&s)
		}
		return append(out, ']')
	case v.kind == reference:
		return fmt.Appendf(out, "%d 0 R", v.Int())
	case v.kind == Number:
		return strconv.AppendFloat(out, v.num, 'f', -1, 64)
	case v.kind == Name:
		return fmt.Appendf(out, "/%s", v.data)
	case v.kind == Word:
		return append(out, v.data...)
	case v.IsString():
		return fmt.Appendf(out, "<%x>", v.Bytes())
	}
	return append(out, "null"...)
}

func appendMembers(out []byte, dict Value, depth int, inline bool, except string) []byte {
	for key, member := range dict.members {
		if string(key) == except {
			continue
		}
		out = append(out, '/')
		for _, c := range key {
			if class[c] == regular && c != '#' {
				out = append(out, c)
			} else {
				out = fmt.Appendf(out, "#%02x", c)
			}
		}
		out = appendValue(append(out, ' '), member, depth-1, inline)
	}
	return out
}
