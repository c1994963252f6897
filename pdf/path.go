package pdf

import (
	"math"

	"github.com/ocw-doc/ocw-doc/layout"
)

// Lengths on the page, in points.
const (
	ruleThickness = 3.0  // a filled shape no thicker is a rule
	straightness  = 0.6  // the most that a level line may lean
	letterSize    = 30.0 // a filled curve no larger may be a letter
)

// A subpath is a stretch of the painter's points.
type subpath struct {
	from           int
	curved, closed bool
}

func (p *painter) executePath(operator []byte) {
	switch string(operator) {
	case "m":
		p.subpaths = append(p.subpaths, subpath{from: len(p.points)})
		p.addPoint(0)
	case "l":
		p.addPoint(0)
	case "c":
		p.addCurve(4, 2)
	case "v", "y":
		p.addCurve(2, 2)
	case "re":
		x, y, width, height := p.number(3), p.number(2), p.number(1), p.number(0)
		p.subpaths = append(p.subpaths, subpath{from: len(p.points), closed: true})
		p.points = append(p.points, p.ctm.point(x, y), p.ctm.point(x+width, y), p.ctm.point(x+width, y+height), p.ctm.point(x, y+height))
	case "h":
		p.closeSubpath()
	case "W", "W*":
		p.clipping = true
	case "n":
		p.paintPath(false, false)
	case "f", "F", "f*":
		p.paintPath(true, false)
	case "s":
		p.closeSubpath()
		fallthrough
	case "S":
		p.paintPath(false, true)
	case "b", "b*":
		p.closeSubpath()
		fallthrough
	case "B", "B*":
		p.paintPath(true, true)
	}
}

func (p *painter) addPoint(fromLast int) {
	if len(p.subpaths) > 0 {
		p.points = append(p.points, p.ctm.point(p.number(fromLast+1), p.number(fromLast)))
	}
}

// addCurve keeps the control points, which bound the curve.
func (p *painter) addCurve(first, second int) {
	if last := len(p.subpaths) - 1; last >= 0 {
		p.subpaths[last].curved = true
		p.curves = append(p.curves, len(p.points))
		p.addPoint(first)
		p.addPoint(second)
		p.addPoint(0)
	}
}

func (p *painter) closeSubpath() {
	if last := len(p.subpaths) - 1; last >= 0 {
		p.subpaths[last].closed = true
	}
}

func (p *painter) endPath() {
	p.points, p.subpaths, p.curves, p.clipping = p.points[:0], p.subpaths[:0], p.curves[:0], false
}

func (p *painter) pointsOf(i int) []point {
	if i+1 < len(p.subpaths) {
		return p.points[p.subpaths[i].from:p.subpaths[i+1].from]
	}
	return p.points[p.subpaths[i].from:]
}

func (p *painter) paintPath(fill, stroke bool) {
	if last := len(p.subpaths) - 1; last > 0 && len(p.pointsOf(last)) == 1 { // a last move draws nothing
		p.points, p.subpaths = p.points[:len(p.points)-1], p.subpaths[:last]
	}
	if len(p.subpaths) > 0 && !p.currentMark().hidden {
		if fill && p.fillAlpha > 0 {
			p.fillPath()
		}
		if stroke && p.strokeAlpha > 0 && (!fill || !p.stroke.color.alike(p.fill.color) || !p.stroke.color.alike(white)) {
			p.strokePath()
		}
	}
	if p.clipping && len(p.subpaths) > 0 {
		p.clip = intersect(p.clip, bounds(p.points))
		p.clipLoose = p.clipLoose || len(p.subpaths) > 1 || !p.isRectangle(0)
	}
	p.endPath()
}

func isLevel(a, b point) bool {
	dx, dy := math.Abs(a.x-b.x), math.Abs(a.y-b.y)
	return dx <= straightness && dx <= dy/8+0.01 || dy <= straightness && dy <= dx/8+0.01
}

func (p *painter) isRectangle(i int) bool {
	points := p.pointsOf(i)
	if p.subpaths[i].curved || len(points) < 4 || len(points) > 5 {
		return false
	}
	for j, corner := range points {
		if !isLevel(corner, points[(j+1)%len(points)]) {
			return false
		}
	}
	return true
}

// visible cuts a box to the clip, and reports whether anything is left. A line has no area, and still shows.
func (p *painter) visible(box layout.Box) (layout.Box, bool) {
	box = intersect(box, p.clip)
	return box, box.X0 <= box.X1 && box.Y0 <= box.Y1
}

func isThin(box layout.Box) bool {
	return box.Width() <= ruleThickness || box.Height() <= ruleThickness
}

func (p *painter) fillPath() {
	if len(p.subpaths) == 2 && p.fillFrame() {
		return
	}
	var figure layout.Box
	for i, sub := range p.subpaths {
		box, shows := p.visible(bounds(p.pointsOf(i)))
		switch rectangle := shows && p.isRectangle(i); {
		case !shows || box.Width()+box.Height() == 0:
		case isThin(box) && (rectangle || max(box.Width(), box.Height()) > 3*ruleThickness):
			p.strips = append(p.strips, strip{box, p.fill.color, len(p.out.Fills)})
			p.addPatch(box, p.fill.color, false)
		case rectangle:
			p.out.Fills = append(p.out.Fills, layout.Fill{Box: box, RGB: uint32(p.fill.color & white)})
			p.addPatch(box, p.fill.color, len(p.subpaths) == 1 && p.opaque() && !p.clipLoose && p.fill.color != unknownColor)
		default:
			if figure = figure.Union(box); sub.curved && box.Width() < letterSize && box.Height() < letterSize {
				p.outlines++
			}
		}
	}
	if figure != (layout.Box{}) {
		p.out.Curves = append(p.out.Curves, figure)
		p.addPatch(figure, p.fill.color, false)
	}
}

// fillFrame draws a rectangle with a slightly smaller one cut out of it as four rules.
func (p *painter) fillFrame() bool {
	outer, inner := bounds(p.pointsOf(0)), bounds(p.pointsOf(1))
	if encloses(inner, outer) {
		outer, inner = inner, outer
	}
	if isThin(inner) || outer == inner || !encloses(outer, inner) || !encloses(grow(inner, ruleThickness), outer) {
		return false
	}
	left, right, bottom, top := outer, outer, outer, outer
	left.X1, right.X0, bottom.Y1, top.Y0 = inner.X0, inner.X1, inner.Y0, inner.Y1
	for _, side := range [...]layout.Box{left, right, bottom, top} {
		if side, shows := p.visible(side); shows && !isEmpty(side) {
			p.strips = append(p.strips, strip{side, p.fill.color, noNeighbour})
		}
	}
	return true
}

func (p *painter) strokePath() {
	half := p.lineWidth * math.Sqrt(math.Abs(p.ctm[0]*p.ctm[3]-p.ctm[1]*p.ctm[2])) / 2
	var figure layout.Box
	curves := p.curves
	for i, sub := range p.subpaths {
		points := p.pointsOf(i)
		for j := 1; j < len(points) || j == len(points) && sub.closed && j > 2; j++ {
			switch ends := [...]point{points[j-1], points[j%len(points)]}; {
			case j < len(points) && len(curves) > 0 && curves[0] == sub.from+j:
				figure, curves, j = figure.Union(bounds(points[j-1:j+3])), curves[1:], j+2
			case isLevel(ends[0], ends[1]):
				p.strokeLine(bounds(ends[:]), half)
			default:
				figure = figure.Union(bounds(ends[:]))
			}
		}
	}
	if box, shows := p.visible(figure); shows && figure != (layout.Box{}) {
		p.out.Curves = append(p.out.Curves, box)
		if half > ruleThickness/2 {
			p.addPatch(grow(box, half), p.stroke.color, false)
		}
	}
}

func (p *painter) strokeLine(box layout.Box, half float64) {
	switch {
	case box.Width() > box.Height():
		box.Y0, box.Y1 = box.Y0-half, box.Y1+half
	case box.Height() > 0:
		box.X0, box.X1 = box.X0-half, box.X1+half
	default:
		return
	}
	box, shows := p.visible(box)
	switch {
	case !shows:
	case half > ruleThickness && !isThin(box):
		p.out.Fills = append(p.out.Fills, layout.Fill{Box: box, RGB: uint32(p.stroke.color & white)})
		p.addPatch(box, p.stroke.color, false)
	default:
		p.strips = append(p.strips, strip{box, p.stroke.color, noNeighbour})
	}
}

// A strip is a thin shape. Whether it is a rule depends on the fills around it.
type strip struct {
	box      layout.Box
	color    color
	nextFill int // the index of the fill painted after it
}

const noNeighbour = -100

// settleStrips makes rules of the strips that show as lines: not white on the white page,
// and not the padding of a shaded cell, which word processors paint apart.
func (p *painter) settleStrips() {
	var shaded layout.Box
	for _, fill := range p.out.Fills {
		if !color(fill.RGB).alike(white) {
			shaded = shaded.Union(fill.Box)
		}
	}
	fills := p.out.Fills
	for _, s := range p.strips {
		switch {
		case s.pads(fills):
			p.out.Fills = append(p.out.Fills, layout.Fill{Box: s.box, RGB: uint32(s.color)})
		case !s.color.alike(white) || grow(s.box, 1).Overlap(shaded) > 0:
			p.out.Rules = append(p.out.Rules, layout.Rule{Box: s.box})
		}
	}
}

func (s strip) pads(fills []layout.Fill) bool {
	for i := max(0, s.nextFill-2); i < min(len(fills), s.nextFill+2); i++ {
		if s.color != 0 && color(fills[i].RGB) == s.color && grow(s.box, 0.2).Overlap(fills[i].Box) > 0 {
			return true
		}
	}
	return false
}
