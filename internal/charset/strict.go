package charset

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// strictUTF8 passes UTF-8 through, and names the line of the first byte that is anything else.
type strictUTF8 struct {
	declared  bool
	linesSeen int
}

func (s *strictUTF8) Reset() { s.linesSeen = 0 }

func (s *strictUTF8) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if len(src) <= len(dst) && utf8.Valid(src) { // several times faster than the validator
		written, read = copy(dst, src), len(src)
	} else {
		written, read, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	}
	s.linesSeen += bytes.Count(src[:read], []byte{'\n'})
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = s.refuse(src[read])
	}
	return written, read, err
}

func (s *strictUTF8) refuse(stray byte) error {
	remedy := "name the encoding with --encoding (windows-1252 for a Western Excel export)"
	if s.declared {
		remedy = `it is declared to be; save it again as UTF-8, or name its real encoding with the request's "encoding" key`
	}
	return fault.New("line "+strconv.Itoa(s.linesSeen+1), remedy, "%w: byte 0x%02X is not UTF-8", fault.ErrEncoding, stray)
}
