package slides

import (
	"slices"

	"github.com/ocw-doc/ocw-doc/internal/opc"
)

// A template is a layout or a master: what its placeholders pass on to those of a slide.
type template struct {
	slots       []slot
	bodyBullets bullets
	master      *template // of a layout
}

type slot struct {
	shapeHead
	bullets bullets
}

// template reads a layout or a master once. A failure stops the scanner of the slide that asked.
func (r *deckReader) template(slide *opc.Scanner, part string, isLayout bool) *template {
	if known := r.templates[part]; known != nil {
		return known
	}
	read := &template{}
	if isLayout {
		links, err := r.p.Relationships(part)
		if slide.Fail(err); links.Part("slideMaster") != "" {
			read.master = r.template(slide, links.Part("slideMaster"), false)
		}
	}
	slide.Fail(r.scan(part, read.read))
	r.templates[part] = read
	return read
}

func (t *template) read(x *opc.Scanner) {
	for x.Descendant(1) {
		switch string(x.Name()) {
		case "sp":
			if read := readSlot(x); read.placeholder != "" {
				t.slots = append(t.slots, read)
			}
		case "bodyStyle":
			t.bodyBullets = readBullets(x)
			return // the shapes come before it
		}
	}
}

func readSlot(x *opc.Scanner) (read slot) {
	for depth := x.Depth(); x.Child(depth); {
		if string(x.Name()) != "txBody" {
			read.read(x)
			continue
		}
		for body := x.Depth(); x.Child(body); {
			if string(x.Name()) == "lstStyle" {
				read.bullets = readBullets(x)
			}
		}
	}
	return read
}

// slotFor gives what a slide's placeholder inherits from this layout and its master.
func (t *template) slotFor(head shapeHead) slot {
	found := slot{shapeHead: shapeHead{placeholder: head.placeholder}}
	at := slices.IndexFunc(t.slots, func(s slot) bool { return head.index != "" && s.index == head.index })
	if at < 0 {
		at = t.indexOfFamily(head.placeholder)
	}
	if at >= 0 {
		found = t.slots[at]
	}
	if t.master == nil {
		return found
	}
	if at := t.master.indexOfFamily(found.placeholder); at >= 0 {
		if found.bullets = found.bullets.over(t.master.slots[at].bullets); !found.frame.stated {
			found.frame = t.master.slots[at].frame
		}
	}
	if family(found.placeholder) == "body" && found.placeholder != "subTitle" {
		found.bullets = found.bullets.over(t.master.bodyBullets)
	}
	return found
}

// indexOfFamily finds the placeholder of a type, else one of the same family.
func (t *template) indexOfFamily(placeholder string) int {
	if at := slices.IndexFunc(t.slots, func(s slot) bool { return s.placeholder == placeholder }); at >= 0 {
		return at
	}
	return slices.IndexFunc(t.slots, func(s slot) bool { return family(s.placeholder) == family(placeholder) })
}

// family is the master's placeholder that a type descends from.
func family(placeholder string) string {
	switch placeholder {
	case "title", "ctrTitle":
		return "title"
	case "dt", "ftr", "hdr", "sldNum":
		return placeholder
	}
	return "body"
}
