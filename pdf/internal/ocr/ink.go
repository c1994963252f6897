package ocr

import "image"

// Shades of grey: ink is darker than the first, and a hairline darker than the second.
const inkShade, lineShade = 128, 176

// A stroke is a long, thin stretch of ink, in pixels. It runs from `from` to `to`, and lies at `across` in its middle.
type stroke struct {
	from, to int
	last     int // the last row that added to it
	area     int
	moment   int
	upright  bool
}

func (s stroke) across() float64    { return float64(s.moment)/float64(s.area) + 0.5 }
func (s stroke) thickness() float64 { return float64(s.area) / float64(s.to-s.from) }

// findRules finds table rules and underlines.
func findRules(picture *image.Gray, dpi float64) []stroke {
	point := dpi / 72
	rules := findStrokes(picture, int(16*point), 3*point)
	sideways := turned(picture, 1)
	for _, s := range findStrokes(sideways, int(12*point), 3*point) {
		s.from, s.to, s.upright = sideways.Rect.Dx()-s.to, sideways.Rect.Dx()-s.from, true
		rules = append(rules, s)
	}
	return rules
}

// findStrokes joins long runs of dark pixels that touch from row to row, as those of a tilted line do.
func findStrokes(picture *image.Gray, shortest int, thickest float64) (found []stroke) {
	var open []stroke
	for y := range picture.Rect.Dy() + 1 {
		if y < picture.Rect.Dy() {
			darkRuns(picture.Pix[y*picture.Stride:][:picture.Rect.Dx()], lineShade, func(from, to int) {
				if to-from >= shortest {
					open = extend(open, from, to, y)
				}
			})
		}
		still := open[:0]
		for _, s := range open {
			if s.last == y {
				still = append(still, s)
			} else if s.thickness() <= thickest {
				found = append(found, s)
			}
		}
		open = still
	}
	return found
}

func extend(open []stroke, from, to, y int) []stroke {
	for i := range open {
		if s := &open[i]; from <= s.to+1 && to >= s.from-1 {
			s.from, s.to, s.last = min(s.from, from), max(s.to, to), y
			s.area, s.moment = s.area+to-from, s.moment+(to-from)*y
			return open
		}
	}
	return append(open, stroke{from: from, to: to, last: y, area: to - from, moment: (to - from) * y})
}

func darkRuns(row []byte, shade byte, visit func(from, to int)) {
	for x := 0; x < len(row); x++ {
		from := x
		for x < len(row) && row[x] < shade {
			x++
		}
		if x > from {
			visit(from, x)
		}
	}
}

// stemWidth is the mean width of the upright strokes of the letters in a box, or 0.
func stemWidth(picture *image.Gray, box image.Rectangle, size float64) float64 {
	box = box.Intersect(picture.Rect)
	ink, stems := 0, 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := picture.Pix[picture.PixOffset(box.Min.X, y):][:box.Dx()]
		darkRuns(row, inkShade, func(from, to int) {
			if float64(to-from) > size/4 {
				return
			}
			for _, shade := range row[max(0, from-1):min(len(row), to+1)] {
				ink += 0xFF - int(shade)
			}
			stems++
		})
	}
	return float64(ink) / 0xFF / float64(max(1, stems))
}
