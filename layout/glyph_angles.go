package layout

import (
	"cmp"
	"math"
	"slices"
)

// A turn rotates points clockwise about the origin, then shifts them.
type turn struct{ cos, sin, dx, dy float64 }

func turnBy(degrees int) turn {
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	if degrees%90 == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	return turn{cos: cos, sin: sin}
}

func (t turn) point(x, y float64) (float64, float64) {
	return x*t.cos + y*t.sin + t.dx, y*t.cos - x*t.sin + t.dy
}

func (t turn) box(b Box) Box {
	x0, y0 := t.point(b.X0, b.Y0)
	x1, y1 := t.point(b.X1, b.Y1)
	x2, y2 := t.point(b.X0, b.Y1)
	x3, y3 := t.point(b.X1, b.Y0)
	return Box{min(x0, x1, x2, x3), min(y0, y1, y2, y3), max(x0, x1, x2, x3), max(y0, y1, y2, y3)}
}

func (t turn) glyph(g *Glyph) {
	x, y := t.point(float64(g.X), float64(g.Y))
	g.X, g.Y = float32(x), float32(y)
}

// surveyGlyphs finds whether a page needs the steps that most do not.
func surveyGlyphs(glyphs []Glyph) (angled, accented, ideographic bool) {
	var angles int16
	for i := range glyphs {
		angles |= glyphs[i].Angle
		if r := glyphs[i].Rune; r > 'z' || r == '`' || r == '^' {
			accented, ideographic = accented || combiningAccent(r) != 0, ideographic || isIdeograph(r)
		}
	}
	return angles != 0, accented, ideographic
}

// turnUpright turns a page whose text is mostly sideways or upside down, and gives the angle.
func turnUpright(d *Drawing) int {
	var counts [4]int
	for i := range d.Glyphs {
		if g := &d.Glyphs[i]; g.Angle%90 == 0 && g.Rune != ' ' {
			counts[g.Angle/90&3]++
		}
	}
	angle := 90 * slices.Index(counts[:], slices.Max(counts[:]))
	if angle == 0 {
		return 0
	}
	t := turnBy(angle)
	frame := t.box(Box{X1: d.Width, Y1: d.Height})
	t.dx, t.dy, d.Width, d.Height = -frame.X0, -frame.Y0, frame.Width(), frame.Height()
	for i := range d.Glyphs {
		t.glyph(&d.Glyphs[i])
		d.Glyphs[i].Angle = (d.Glyphs[i].Angle + 360 - int16(angle)) % 360
	}
	for i := range d.Rules {
		d.Rules[i].Box = t.box(d.Rules[i].Box)
	}
	for i := range d.Fills {
		d.Fills[i].Box = t.box(d.Fills[i].Box)
	}
	for _, boxes := range [][]Box{d.Images, d.Curves} {
		for i := range boxes {
			boxes[i] = t.box(boxes[i])
		}
	}
	return angle
}

// takeAngled removes the glyphs that are not upright, and reads those of each angle as a page of their own.
func (b *pageBuilder) takeAngled(d *Drawing) (cells []Cell) {
	b.angled = b.angled[:0]
	d.Glyphs = slices.DeleteFunc(d.Glyphs, func(g Glyph) bool {
		if g.Angle != 0 {
			b.angled = append(b.angled, g)
		}
		return g.Angle != 0
	})
	slices.SortStableFunc(b.angled, func(a, b Glyph) int { return cmp.Compare(a.Angle, b.Angle) })
	for rest := b.angled; len(rest) > 0; {
		angle, count := rest[0].Angle, 0
		for t := turnBy(int(angle)); count < len(rest) && rest[count].Angle == angle; count++ {
			t.glyph(&rest[count])
		}
		attachAccents(rest[:count])
		back := turnBy(-int(angle))
		for _, row := range b.buildRows(rest[:count], nil) {
			for _, cell := range row.Cells {
				cell.Box, cell.Angle = back.box(cell.Box), angle
				for i := range cell.Words {
					cell.Words[i].Box = back.box(cell.Words[i].Box)
				}
				cells = append(cells, cell)
			}
		}
		rest = rest[count:]
	}
	return cells
}
