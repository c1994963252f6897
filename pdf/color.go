package pdf

import "github.com/ocw-doc/ocw-doc/pdf/internal/object"

// A color is 0xRRGGBB, near enough to tell whether text stands out from what is behind it.
type color uint32

const (
	white color = 0xFFFFFF
	// unknownColor is a pattern, a picture or an ink. It differs from every colour, and reads as grey.
	unknownColor color = 1<<24 | 0x808080
)

// alike reports whether an eye could not tell two colours apart.
func (c color) alike(other color) bool {
	const tolerance = 6
	if c == unknownColor || other == unknownColor {
		return false
	}
	for shift := 0; shift < 24; shift += 8 {
		if difference := int(c>>shift&0xFF) - int(other>>shift&0xFF); difference > tolerance || difference < -tolerance {
			return false
		}
	}
	return true
}

// A colorSpace says whether the operands of sc are grey, RGB or CMYK, which their count then decides.
type colorSpace bool

const (
	deviceSpace colorSpace = false
	otherSpace  colorSpace = true
)

type paint struct {
	color color
	space colorSpace
}

func (p *painter) setPaint(target *paint, operator, content []byte) {
	const lowerCase = 0x20
	switch operator[0] | lowerCase {
	case 'c':
		*target = paint{space: p.res.colorSpace(p.name(content, 0))}
		if target.space == otherSpace {
			target.color = unknownColor
		}
	case 's':
		if target.space == deviceSpace {
			target.color = p.colorOperand()
		}
	default:
		*target = paint{color: p.colorOperand()}
	}
}

func (p *painter) colorOperand() color {
	switch len(p.operands) {
	case 1:
		return level(p.number(0)) * 0x010101
	case 3:
		return level(p.number(2))<<16 | level(p.number(1))<<8 | level(p.number(0))
	case 4:
		light := 1 - p.number(0)
		return level((1-p.number(3))*light)<<16 | level((1-p.number(2))*light)<<8 | level((1-p.number(1))*light)
	}
	return unknownColor
}

func level(share float64) color {
	switch {
	case share >= 1:
		return 0xFF
	case share > 0:
		return color(share*0xFF + 0.5)
	}
	return 0
}

func (res *resources) colorSpace(name []byte) colorSpace {
	if isDeviceFamily(string(name)) {
		return deviceSpace
	}
	if space, ok := res.loadedSpaces[string(name)]; ok {
		return space
	}
	return remember(&res.loadedSpaces, string(name), spaceOf(res.spaces.get(name)))
}

func spaceOf(v object.Value) colorSpace { return colorSpace(!isDeviceFamily(v.At(0).Name())) }

func isDeviceFamily(name string) bool {
	switch name {
	case "DeviceGray", "DeviceRGB", "DeviceCMYK", "CalGray", "CalRGB", "ICCBased":
		return true
	}
	return false
}
