package jsregex

// A scanner finds any of several literals of one width. It may also stop at a blend of two of them.
//
// Each literal has a lane of eight bits, one for each position; more than eight literals share lanes.
type scanner struct {
	allowed [256]uint64 // for each byte, the positions that allow it
	width   int
}

const (
	laneStarts = 0x0101010101010101
	sampled    = 3 // bytes in a sample
)

func newScanner(literals []literal) *scanner {
	s := &scanner{width: width(literals)}
	for i, l := range literals {
		for position, class := range l[:s.width] {
			for _, b := range []byte(class) {
				s.allowed[b] |= 1 << (i%8*8 + position)
			}
		}
	}
	for position := s.width; position < sampled; position++ { // anything may follow a short literal
		for b := range s.allowed {
			s.allowed[b] |= laneStarts << position
		}
	}
	return s
}

// index gives the first hit at or after from, or -1. It samples three bytes at a time,
// at a stride short enough that one sample lies wholly inside any hit.
func (s *scanner) index(text string, from int) int {
	stride := max(1, s.width-sampled+1)
	for at := from + stride - 1; at+2 < len(text); at += stride {
		if s.allowed[text[at]]&(s.allowed[text[at+1]]>>1)&(s.allowed[text[at+2]]>>2) == 0 {
			continue
		}
		for start := at - stride + 1; start <= at && start+s.width <= len(text); start++ {
			if s.hit(text[start : start+s.width]) {
				return start
			}
		}
	}
	for start := max(from, len(text)-2); start+s.width <= len(text); start++ {
		if s.hit(text[start : start+s.width]) {
			return start
		}
	}
	return -1
}

func (s *scanner) hit(text string) bool {
	lanes := uint64(laneStarts)
	for i := 0; i < len(text) && lanes != 0; i++ {
		lanes &= s.allowed[text[i]] >> i
	}
	return lanes != 0
}
