package object

import (
	"bytes"
	"slices"

	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// rebuild finds the objects by searching the file, where the last copy of each is the newest.
// It works once, and reports whether it did.
func (f *File) rebuild() bool {
	if f.rebuilt {
		return false
	}
	f.rebuilt = true
	f.warn("the PDF's cross-reference table is wrong and was rebuilt")
	f.places, f.packs = nil, map[int]*pack{}
	var trailers []Value
	for from := 0; f.err == nil; {
		found := bytes.Index(f.data[from:], []byte("obj"))
		if found < 0 {
			break
		}
		from += found + len("obj")
		offset := headerStart(f.data, from-len("obj"))
		v := f.objectAt(offset)
		if number := int(v.home.number); number > 0 && int64(number) <= limits.PDFObjects.Max && f.makeRoom(number) {
			f.places[number] = place(offset)
			from = max(from, f.survey(v, &trailers))
			f.fail(f.ctx.Err())
		}
	}
	trailers = append(trailers, f.findTrailers()...)
	slices.SortFunc(trailers, func(a, b Value) int { return len(a.data) - len(b.data) })
	f.trailers = append(trailers, f.trailers...)
	if f.crypt != nil || !f.Trailer("Encrypt").Exists() {
		f.unpackFound()
	}
	return true
}

// headerStart steps back from "obj" over the two numbers before it.
func headerStart(data []byte, i int) int {
	for range 2 {
		for i > 0 && Blank(data[i-1]) {
			i--
		}
		for i > 0 && data[i-1]-'0' <= 9 {
			i--
		}
	}
	return i
}

// survey notes what a found object is, and gives the offset at which to search on:
// a stream may hold another PDF, whose objects are not ours.
func (f *File) survey(v Value, trailers *[]Value) (end int) {
	switch kind := v.Get("Type"); {
	case kind.Is("XRef"):
		v.home = objectID{}
		*trailers = append(*trailers, v)
	case kind.Is("ObjStm"):
		f.foundPacks = append(f.foundPacks, int(v.home.number))
	}
	if body := v.streamBody(); body != nil {
		if length, ok := v.declaredLength(body); ok {
			return len(f.data) - len(body) + length
		}
	}
	return 0
}

func (f *File) findTrailers() (trailers []Value) {
	for s := (Scanner{Data: f.data}); ; {
		found := bytes.Index(f.data[s.Pos:], []byte("trailer"))
		if found < 0 {
			return trailers
		}
		s.Pos += found + len("trailer")
		if trailer, _ := (Value{file: f}).next(&s); trailer.kind == Dict {
			trailers = append(trailers, trailer)
		}
	}
}

// unpackFound lists the members of the object streams that rebuild found, once they can be decrypted.
func (f *File) unpackFound() {
	for _, container := range f.foundPacks {
		for number := range f.pack(container).offsets {
			if f.makeRoom(number) && f.places[number] < f.places[container] {
				f.places[number] = place(-container)
			}
		}
	}
	f.foundPacks = nil
}
