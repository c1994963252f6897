package slides

import (
	"math"

	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

const (
	emuPerPoint = 12700
	fullTurn    = 360 * 60000 // DrawingML's unit of angle
)

func points(x *opc.Scanner, attribute string) float64 {
	return float64(x.AttrInt(attribute, 0)) / emuPerPoint
}

// A frame is an a:xfrm: where a shape or a group lies, and for a group the space of its children.
type frame struct {
	box, inner   layout.Box
	radians      float64 // clockwise
	flipX, flipY bool
	stated       bool
	outer        *frame // the group around this one
}

func readFrame(x *opc.Scanner) frame {
	f := frame{stated: true, radians: 2 * math.Pi * float64(x.AttrInt("rot", 0)) / fullTurn, flipX: x.AttrBool("flipH"), flipY: x.AttrBool("flipV")}
	for depth := x.Depth(); x.Child(depth); {
		switch string(x.Name()) {
		case "off":
			f.box = boxAt(points(x, "x"), points(x, "y"), f.box.Width(), f.box.Height())
		case "ext":
			f.box = boxAt(f.box.X0, f.box.Y0, points(x, "cx"), points(x, "cy"))
		case "chOff":
			f.inner = boxAt(points(x, "x"), points(x, "y"), f.inner.Width(), f.inner.Height())
		case "chExt":
			f.inner = boxAt(f.inner.X0, f.inner.Y0, points(x, "cx"), points(x, "cy"))
		}
	}
	return f
}

func boxAt(x, y, width, height float64) layout.Box {
	return layout.Box{X0: x, Y0: y, X1: x + max(0, width), Y1: y + max(0, height)}
}

// place maps a box through a group and those around it, to the slide. A nil group is the slide.
func (f *frame) place(box layout.Box) layout.Box {
	for ; f != nil; f = f.outer {
		scaleX, scaleY := ratio(f.box.Width(), f.inner.Width()), ratio(f.box.Height(), f.inner.Height())
		box = boxAt(f.box.X0+(box.X0-f.inner.X0)*scaleX, f.box.Y0+(box.Y0-f.inner.Y0)*scaleY, box.Width()*scaleX, box.Height()*scaleY)
		if f.radians != 0 || f.flipX || f.flipY {
			box = f.turn(box)
		}
	}
	return box
}

func ratio(outer, inner float64) float64 {
	if inner == 0 {
		return 1
	}
	return outer / inner
}

// turn flips and rotates a box about the group's centre, and gives the bounds of the result.
func (f *frame) turn(box layout.Box) layout.Box {
	pivotX, pivotY := (f.box.X0+f.box.X1)/2, (f.box.Y0+f.box.Y1)/2
	dx, dy := (box.X0+box.X1)/2-pivotX, (box.Y0+box.Y1)/2-pivotY
	if f.flipX {
		dx = -dx
	}
	if f.flipY {
		dy = -dy
	}
	sin, cos := math.Sincos(f.radians)
	width := math.Abs(box.Width()*cos) + math.Abs(box.Height()*sin)
	height := math.Abs(box.Width()*sin) + math.Abs(box.Height()*cos)
	return boxAt(pivotX+dx*cos-dy*sin-width/2, pivotY+dx*sin+dy*cos-height/2, width, height)
}
