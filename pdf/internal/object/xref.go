package object

import (
	"bytes"
	"slices"

	"github.com/ocw-doc/ocw-doc/internal/limits"
)

// readCrossReferences follows the chain of sections from the newest, and reports whether all were sound.
func (f *File) readCrossReferences() bool {
	start := bytes.LastIndex(f.data, []byte("startxref"))
	s := Scanner{Data: f.data, Pos: start + len("startxref")}
	if start < 0 || s.Next() != Number {
		return false
	}
	seen := map[int]bool{}
	for offset := int(s.Num); !seen[offset]; {
		seen[offset] = true
		trailer := f.readSection(offset)
		if trailer.kind != Dict || f.rebuilt {
			return false
		}
		f.trailers = append(f.trailers, trailer)
		if offset = trailer.Get("Prev").Int(); offset == 0 {
			break
		}
	}
	return true
}

func (f *File) readSection(offset int) (trailer Value) {
	if offset <= 0 {
		return Value{}
	}
	s := Scanner{Data: f.data, Pos: offset}
	if !s.Is("xref") {
		return f.readStreamSection(offset)
	}
	var free []int
	for s.Next() == Number {
		first := int(s.Num)
		if s.Next() != Number {
			return Value{}
		}
		for i := range int(s.Num) {
			at, ok := tableEntry(&s)
			switch {
			case !ok:
				return Value{}
			case at == freed:
				free = append(free, first+i)
			default:
				f.list(first+i, at)
			}
		}
	}
	if string(s.Text()) != "trailer" {
		return Value{}
	}
	trailer, _ = Value{file: f}.next(&s)
	// A hybrid file's table calls free the objects that its stream lists.
	if hybrid := trailer.Get("XRefStm").Int(); hybrid > 0 {
		f.readStreamSection(hybrid)
	}
	for _, number := range free {
		f.list(number, freed)
	}
	return trailer
}

func tableEntry(s *Scanner) (at place, ok bool) {
	if s.Next() != Number {
		return 0, false
	}
	at = place(s.Num)
	if s.Next() != Number || s.Next() != Word {
		return 0, false
	}
	if s.Data[s.From] != 'n' || at <= 0 {
		at = freed
	}
	return at, true
}

func (f *File) readStreamSection(offset int) (trailer Value) {
	stream := f.objectAt(offset)
	stream.home = objectID{} // it is never encrypted
	var widths [3]float64
	if !stream.Get("W").Floats(widths[:]) || slices.Min(widths[:]) < 0 || slices.Max(widths[:]) > 8 {
		return Value{}
	}
	kindEnd, placeEnd, size := int(widths[0]), int(widths[0])+int(widths[1]), int(widths[0])+int(widths[1])+int(widths[2])
	data, err := stream.Stream(nil)
	if f.fail(err); err != nil || size == 0 {
		return Value{}
	}
	index := slices.Collect(stream.Get("Index").Items())
	if len(index) == 0 {
		index = []Value{{}, stream.Get("Size")}
	}
	for ; len(index) >= 2; index = index[2:] {
		for i := 0; i < index[1].Int() && len(data) >= size; i, data = i+1, data[size:] {
			kind, at := BigEndian(data[:kindEnd]), place(BigEndian(data[kindEnd:placeEnd]))
			switch {
			case at <= 0 || kind > 2 || kind == 0 && kindEnd > 0:
				at = freed
			case kind == 2:
				at = -at
			}
			f.list(index[0].Int()+i, at)
		}
	}
	return stream
}

// BigEndian reads an unsigned number of up to eight bytes.
func BigEndian(data []byte) (n uint64) {
	for _, c := range data {
		n = n<<8 | uint64(c)
	}
	return n
}

// list notes an object's place, unless a newer section has.
func (f *File) list(number int, at place) {
	if f.makeRoom(number) && f.places[number] == unlisted {
		f.places[number] = at
	}
}

func (f *File) makeRoom(number int) bool {
	if more := number + 1 - len(f.places); more > 0 && f.err == nil {
		if f.fail(limits.PDFObjects.Check(int64(number))); f.err == nil {
			f.places = append(f.places, make([]place, more)...)
		}
	}
	return number >= 0 && number < len(f.places)
}
