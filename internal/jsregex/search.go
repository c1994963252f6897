package jsregex

import (
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// longText is the size from which a plan pays for its making.
const longText = 256

// manyTexts is the number of short texts from which it does.
const manyTexts = 16

// A window is a part of a text in which the matches that start from first to last are those of the whole.
type window struct{ start, first, last, end int }

// A search is the state of one walk over a text.
type search struct {
	pattern *Regexp
	text    string
	from    int // where the next match may start
	runes   []rune
	match   []int
	cursor  struct{ rune, byte int } // one place in the window, counted both ways
}

var searches = sync.Pool{New: func() any { return new(search) }}

func (r *Regexp) search(text string, yield func([]int) bool) error {
	s, _ := searches.Get().(*search)
	s.pattern, s.text, s.from = r, text, 0
	defer func() {
		s.pattern, s.text = nil, ""
		searches.Put(s)
	}()
	if len(text) < longText || r.sticky {
		_, err := s.run(window{0, 0, len(text), len(text)}, yield)
		return err
	}
	return s.runWindows(r.plan(), yield)
}

func (s *search) runWindows(p *plan, yield func([]int) bool) error {
	// regexp2 times each window alone, so a run of windows without a match is timed here.
	lastMatch := time.Now()
	for s.from <= len(s.text) {
		w, ok := p.next(s.text, s.from)
		if !ok {
			break
		}
		before := s.from
		if p.mayMatch(s.text, w) {
			if more, err := s.run(w, yield); !more {
				return err
			}
		}
		if s.from != before {
			lastMatch = time.Now()
		} else if time.Since(lastMatch) > s.pattern.engine.MatchTimeout {
			return regexp2.ErrMatchTimeout
		}
		s.from = max(s.from, s.after(w.last))
	}
	return nil
}

// after gives the offset that follows the character at i.
func (s *search) after(i int) int {
	_, size := utf8.DecodeRuneInString(s.text[i:])
	return i + max(size, 1)
}

// run yields the matches of one window, and reports whether more are wanted.
func (s *search) run(w window, yield func([]int) bool) (more bool, err error) {
	s.runes = appendRunes(s.runes[:0], s.text[w.start:w.first])
	s.cursor.rune, s.cursor.byte = len(s.runes), w.first
	s.runes = appendRunes(s.runes, s.text[w.first:w.end])
	more = true
	err = s.pattern.engine.FindRunesMatches(s.runes, s.cursor.rune, func(found regexp2.MatchView) bool {
		s.locate(found, w)
		start, end := s.match[0], s.match[1]
		if start > w.last || s.pattern.sticky && start != s.from {
			return false
		}
		if s.from = end; start == end {
			s.from = s.after(end)
		}
		more = yield(s.match)
		return more && s.from <= w.last
	})
	return more && err == nil, err
}

func appendRunes(runes []rune, text string) []rune {
	for _, r := range text {
		runes = append(runes, r)
	}
	return runes
}

// locate turns a match's character positions into the text's byte offsets.
func (s *search) locate(found regexp2.MatchView, w window) {
	s.match = s.match[:0]
	for group := range s.pattern.groups + 1 {
		switch at, length, ok := found.GroupRange(group); {
		case !ok:
			s.match = append(s.match, -1, -1)
		case len(s.runes) == w.end-w.start:
			s.match = append(s.match, w.start+at, w.start+at+length)
		default:
			s.match = append(s.match, s.offset(at), s.offset(at+length))
		}
	}
}

func (s *search) offset(position int) int {
	c := &s.cursor
	for ; c.rune < position; c.rune++ {
		c.byte = s.after(c.byte)
	}
	for ; c.rune > position; c.rune-- {
		_, size := utf8.DecodeLastRuneInString(s.text[:c.byte])
		c.byte -= size
	}
	return c.byte
}
