package pdf

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/layout"
	"github.com/ocw-doc/ocw-doc/pdf/internal/object"
)

// A mainImage is the largest on a page.
type mainImage struct {
	area, dpi float64
	bilevel   bool // as scanners and faxes make them, and designers do not
	over      int  // how many glyphs it was painted over
}

func (p *painter) noteImage(image object.Value) {
	if area := math.Abs(p.ctm[0]*p.ctm[3] - p.ctm[1]*p.ctm[2]); area > p.image.area {
		p.image = mainImage{
			area: area, dpi: 72 * image.Get("Width").Float() / math.Hypot(p.ctm[0], p.ctm[1]), over: len(p.out.Glyphs),
			bilevel: image.Get("BitsPerComponent").Int() == 1 || image.Get("ImageMask").True(),
		}
	}
}

// isPicture reports whether the page's text is only a picture: a scan, letters drawn as outlines,
// or a font that does not name its characters. A header, a stamp or filled fields do not make it text.
func (p *painter) isPicture() bool {
	const fewOutlines, fullPage = 50, 0.7
	pictured, glyphs, stampGlyphs := 0.0, p.out.Glyphs, 60
	for _, image := range p.out.Images {
		pictured += image.Width() * image.Height() / (p.out.Width * p.out.Height)
	}
	if pictured == 0 && p.unknown == 0 && p.outlines <= fewOutlines {
		return false
	}
	if pictured > fullPage {
		if glyphs = glyphs[:max(0, len(glyphs)-p.annotated)]; p.image.bilevel {
			stampGlyphs *= 5
		}
	}
	all, body := p.countText(glyphs)
	switch {
	case p.unknown > all:
		return true
	case body > stampGlyphs || all > 10*stampGlyphs:
		return false
	case all > 0 && (p.image.over >= all && pictured > fullPage || slices.ContainsFunc(p.inks, func(i ink) bool { return i.color == noInk })):
		return false // it has been through OCR already
	}
	return p.outlines > fewOutlines+10*body || pictured > fullPage || body == 0 && pictured > 0.25 || all == 0 && pictured > 0.02
}

// countText counts the readable glyphs, and those of them that are not in a stamp or a margin.
func (p *painter) countText(glyphs []layout.Glyph) (all, body int) {
	const margin = 0.1
	for i := range glyphs {
		g := &glyphs[i]
		if g.Rune == ' ' || g.Rune == utf8.RuneError {
			continue
		}
		across := float64(g.Y) / p.out.Height
		if g.Angle%180 != 0 {
			across = float64(g.X) / p.out.Width
		}
		if all++; g.Angle%90 == 0 && g.Angle != layout.StampAngle && math.Abs(across-0.5) < 0.5-margin {
			body++
		}
	}
	return all, body
}
