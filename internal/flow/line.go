// Package flow holds what the readers of flowing text share: gathering styled runs into a
// block's text, and spelling list numbers.
package flow

import (
	"bytes"
	"unicode"

	"github.com/ocw-doc/ocw-doc/layout"
)

// A Look is the emphasis and the link of a run of text.
type Look struct {
	Style layout.Style
	Link  string
}

// A Line gathers the runs of one paragraph. Its buffer is used again for the next.
type Line struct {
	text  []byte
	spans []layout.Span
}

// Len is the number of bytes gathered.
func (l *Line) Len() int { return len(l.text) }

// Add appends text as it is.
func (l *Line) Add(text string, look Look) {
	start := len(l.text)
	l.text = append(l.text, text...)
	l.mark(start, look)
}

// AddBytes is Add for bytes.
func (l *Line) AddBytes(text []byte, look Look) {
	start := len(l.text)
	l.text = append(l.text, text...)
	l.mark(start, look)
}

// AddCollapsed appends text in which a run of white space shows as one space, as in HTML and OpenDocument.
func (l *Line) AddCollapsed(text string, look Look) {
	start := len(l.text)
	for i := range len(text) {
		switch c, n := text[i], len(l.text); {
		case c > ' ':
			l.text = append(l.text, c)
		case n > 0 && l.text[n-1] > ' ':
			l.text = append(l.text, ' ')
		}
	}
	l.mark(start, look)
}

// Break starts a new line within the paragraph.
func (l *Line) Break() { l.text = append(l.text, '\n') }

func (l *Line) mark(start int, look Look) {
	if look == (Look{}) || start == len(l.text) {
		return
	}
	if n := len(l.spans); n > 0 && l.spans[n-1].End == start && l.spans[n-1].Style == look.Style && l.spans[n-1].Link == look.Link {
		l.spans[n-1].End = len(l.text)
		return
	}
	l.spans = append(l.spans, layout.Span{Start: start, End: len(l.text), Style: look.Style, Link: look.Link})
}

// Take gives the trimmed text with its spans, and empties the line.
func (l *Line) Take() (string, []layout.Span) {
	text := bytes.TrimLeftFunc(l.text, unicode.IsSpace)
	cut := len(l.text) - len(text)
	text = bytes.TrimRightFunc(text, unicode.IsSpace)
	var spans []layout.Span
	for _, span := range l.spans {
		if span.Start, span.End = max(0, span.Start-cut), min(len(text), span.End-cut); span.Start < span.End {
			spans = append(spans, span)
		}
	}
	l.text, l.spans = l.text[:0], l.spans[:0]
	return string(text), spans
}

// TakeRaw gives the text untrimmed, and empties the line.
func (l *Line) TakeRaw() string {
	text := string(l.text)
	l.text, l.spans = l.text[:0], l.spans[:0]
	return text
}

// Checkbox is the character that shows a box's state.
func Checkbox(checked bool) string {
	if checked {
		return "☒"
	}
	return "☐"
}
