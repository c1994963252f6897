package charset

import (
	"bufio"
	"bytes"
	"errors"
	"slices"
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

// A strictReader checks UTF-8 in the caller's buffer, which spares a big file two copies.
type strictReader struct {
	strict  *strictUTF8
	input   *bufio.Reader
	checked int // bytes still to come of a character that the last read cut
	err     error
}

func (r *strictReader) Read(into []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	n, err := r.input.Read(into)
	start := min(r.checked, n)
	r.checked -= start
	at := n // where the last character starts
	for at > max(start, n-utf8.UTFMax) && (at == n || !utf8.RuneStart(into[at])) {
		at--
	}
	if !utf8.Valid(into[start:at]) {
		at = start
	}
	for at < n {
		next := into[at:n]
		if !utf8.FullRune(next) {
			ahead, _ := r.input.Peek(utf8.UTFMax) // fewer bytes at the end leave the character invalid
			next = slices.Concat(next, ahead)
		}
		c, size := utf8.DecodeRune(next)
		if c == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	r.strict.linesSeen += bytes.Count(into[:min(at, n)], []byte{'\n'})
	if at < n {
		r.err = r.strict.refuse(into[at])
		return at, r.err
	}
	r.checked += at - n
	return n, err
}
