package pdf

import (
	"slices"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/layout"
	"github.com/ocw-doc/ocw-doc/pdf/internal/font"
	"github.com/ocw-doc/ocw-doc/pdf/internal/object"
)

// A mark is an open stretch of marked content (ISO 32000, 14.6). It inherits from the one around it.
type mark struct {
	hidden, watermark bool
	heading           uint8
	replacing         bool // it, or a mark around it, has ActualText

	firstGlyph int
	actualText object.Value
}

var unmarked mark

func (p *painter) currentMark() *mark {
	if len(p.marks) == 0 {
		return &unmarked
	}
	return &p.marks[len(p.marks)-1]
}

func (p *painter) beginMark(content []byte) {
	if len(p.marks) >= maxSaved {
		return
	}
	m := *p.currentMark()
	m.firstGlyph, m.actualText = len(p.out.Glyphs), object.Value{}
	var properties object.Value
	if len(p.operands) == 2 {
		if last := p.operands[1]; last.kind == object.Dict {
			properties = object.InlineDict(content[last.from:last.to])
		} else {
			properties = p.res.properties.get(p.name(content, 0))
		}
	}
	tag := p.name(content, max(0, len(p.operands)-1))
	if string(tag) == "OC" {
		m.hidden = m.hidden || p.inHiddenLayer(properties)
	}
	m.heading = max(m.heading, headingLevel(string(tag)))
	for key, member := range properties.Select("ActualText", "MCID", "Subtype") {
		switch {
		case key == "ActualText" && !m.replacing:
			m.actualText, m.replacing = member, true
		case key == "MCID" && m.heading == 0:
			m.heading = p.taggedLevel(member.Int())
		case key == "Subtype":
			m.watermark = m.watermark || member.Is("Watermark")
		}
	}
	p.marks = append(p.marks, m)
}

func (p *painter) endMark() {
	if len(p.marks) == 0 {
		return
	}
	if m := p.currentMark(); m.actualText.Exists() && m.firstGlyph < len(p.out.Glyphs) {
		p.replaceGlyphs(m.firstGlyph, font.Shown(m.actualText.Text()))
	}
	p.marks = p.marks[:len(p.marks)-1]
}

// replaceGlyphs puts ActualText in the room of the glyphs from first on. Text that was set
// on several lines stays as it is, if it can be read: its replacement would have no place.
func (p *painter) replaceGlyphs(first int, text []rune) {
	old := p.out.Glyphs[first:]
	if slices.EqualFunc(old, text, func(g layout.Glyph, r rune) bool { return g.Rune == r }) {
		return
	}
	whole, along := old[0], direction(&old[0])
	var start, end float32
	unknown, wraps := 0, false
	for _, g := range old {
		dx, dy := g.X-whole.X, g.Y-whole.Y
		at, off := dx*float32(along.x)+dy*float32(along.y), dy*float32(along.x)-dx*float32(along.y)
		start, end = min(start, at), max(end, at+g.Advance)
		wraps = wraps || max(off, -off) > 0.9*whole.Size
		if g.Rune == utf8.RuneError {
			unknown++
		}
	}
	if wraps && unknown == 0 {
		return
	}
	p.unknown -= unknown
	whole.X, whole.Y, whole.Advance = whole.X+start*float32(along.x), whole.Y+start*float32(along.y), end-start
	p.out.Glyphs = spread(p.out.Glyphs[:first], whole, text)
	p.forgetOrderAfter(first)
}
