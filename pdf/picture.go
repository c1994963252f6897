package pdf

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/layout"
)

// isPicture reports whether the page's text is only a picture: a scan, letters drawn as outlines,
// or a font that does not name its characters. A header or a stamp in real text does not count.
func (p *painter) isPicture() bool {
	const (
		margin      = 0.1 // of the height, where stamps and running rows are
		stampGlyphs = 60
		fewOutlines = 50
	)
	body, all := 0, 0
	for i := range p.out.Glyphs {
		g := &p.out.Glyphs[i]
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
		if all > 10*stampGlyphs && all > p.unknown || body > stampGlyphs && body > p.unknown {
			return false
		}
	}
	if all > p.unknown && slices.ContainsFunc(p.inks, func(i ink) bool { return i.color == noInk }) {
		return false // it has been through OCR already
	}
	pictured := 0.0
	for _, image := range p.out.Images {
		pictured += image.Width() * image.Height() / (p.out.Width * p.out.Height)
	}
	return p.unknown > all || p.outlines > fewOutlines+10*body ||
		pictured > 0.7 || body == 0 && pictured > 0.25 || all == 0 && pictured > 0.02
}

// noteResolution keeps that of the page's largest image, at which a scan is best read.
func (p *painter) noteResolution(pixelsAcross float64) {
	if area := math.Abs(p.ctm[0]*p.ctm[3] - p.ctm[1]*p.ctm[2]); area > p.largestImage {
		p.largestImage, p.imageDPI = area, 72*pixelsAcross/math.Hypot(p.ctm[0], p.ctm[1])
	}
}
