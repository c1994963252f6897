package pdf

import "github.com/ocw-doc/ocw-doc/pdf/internal/object"

// hiddenLayers says, for the optional content groups that the default view names, whether it hides them.
func (r *reader) hiddenLayers() map[object.Identity]bool {
	properties := r.catalog.Get("OCProperties")
	view := properties.Get("D")
	hidden := map[object.Identity]bool{}
	for group := range properties.Get("OCGs").Items() {
		hidden[group.Identity()] = view.Get("BaseState").Is("OFF")
	}
	for group := range view.Get("ON").Items() {
		hidden[group.Identity()] = false
	}
	for group := range view.Get("OFF").Items() {
		hidden[group.Identity()] = true
	}
	return hidden
}

// inHiddenLayer reports whether a group, or a rule over groups, hides its content (ISO 32000, 8.11.2).
func (r *reader) inHiddenLayer(v object.Value) bool {
	if !v.Exists() {
		return false
	}
	if !v.Get("Type").Is("OCMD") {
		return r.groupHidden(v)
	}
	if expression := v.Get("VE"); expression.Kind() == object.Array {
		steps := 1000
		return !r.expressionShows(expression, &steps)
	}
	on, off := r.countShown(v.Get("OCGs"), func(group object.Value) bool { return !r.groupHidden(group) })
	switch v.Get("P").Name() {
	case "AllOn":
		return off > 0
	case "AnyOff":
		return off == 0 && on > 0
	case "AllOff":
		return on > 0
	}
	return on == 0 && off > 0
}

func (r *reader) groupHidden(group object.Value) bool {
	return r.layers()[group.Identity()] || group.Get("Usage").Get("View").Get("ViewState").Is("OFF")
}

func (r *reader) countShown(list object.Value, shows func(object.Value) bool) (on, off int) {
	for item := range list.Items() {
		switch {
		case item.Kind() != object.Dict && item.Kind() != object.Array:
		case shows(item):
			on++
		default:
			off++
		}
	}
	return on, off
}

// expressionShows evaluates And, Or and Not. The steps end an expression that holds itself.
func (r *reader) expressionShows(v object.Value, steps *int) bool {
	if *steps--; v.Kind() != object.Array || *steps < 0 {
		return !r.groupHidden(v)
	}
	on, off := r.countShown(v, func(item object.Value) bool { return r.expressionShows(item, steps) })
	switch v.At(0).Name() {
	case "Not":
		return on == 0
	case "Or":
		return on > 0
	}
	return off == 0
}
