package pdf

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/pdf/internal/object"
)

// The flags of a field (ISO 32000, 12.7.4).
const (
	fieldMultiline   = 1 << 12
	fieldPassword    = 1 << 13
	fieldRadio       = 1 << 15
	fieldPushButton  = 1 << 16
	fieldMultiSelect = 1 << 21
	fieldComb        = 1 << 24
)

// formDefaults are what all of a form's widgets share.
type formDefaults struct {
	resources object.Value
	stale     bool // the appearances do not show the values
}

func (r *reader) readFormDefaults() formDefaults {
	form := r.catalog.Get("AcroForm")
	return formDefaults{form.Get("DR"), form.Get("NeedAppearances").True()}
}

// A field is what a widget and its ancestors say together.
type field struct {
	kind           string
	flags          int
	value, options object.Value
}

func inherited(node object.Value, key string) object.Value {
	for depth := int64(0); node.Exists() && depth < limits.PDFNesting.Max; depth++ {
		if v := node.Get(key); v.Exists() {
			return v
		}
		node = node.Get("Parent")
	}
	return object.Value{}
}

func fieldOf(node object.Value) field {
	return field{inherited(node, "FT").Name(), inherited(node, "Ff").Int(), inherited(node, "V"), inherited(node, "Opt")}
}

func fieldName(node object.Value) string {
	var parts []string
	for depth := int64(0); node.Exists() && depth < limits.PDFNesting.Max; depth, node = depth+1, node.Get("Parent") {
		if part := node.Get("T").Text(); part != "" {
			parts = append(parts, part)
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

func (f field) isToggle() bool { return f.kind == "Btn" && f.flags&fieldPushButton == 0 }

// onState is the name by which a box or a button is on, which may be any but Off.
func onState(widget object.Value) string {
	if states := widget.Get("AP").Get("N"); !states.Get("BBox").Exists() {
		for name := range states.Members() {
			if name != "Off" {
				return name
			}
		}
	}
	return ""
}

func isOff(state string) bool { return state == "" || state == "Off" }

// isOn believes the state that is displayed, else the field's value.
func (f field) isOn(widget object.Value) bool {
	state, own := widget.Get("AS").Name(), onState(widget)
	if isOff(state) {
		if state = f.value.Name(); state == "" {
			state = f.value.Text()
		}
		if own == "" && f.flags&fieldRadio != 0 {
			return false
		}
	}
	return !isOff(state) && (own == "" || own == state)
}

// texts gives a text field's value, or the options chosen in a list as they are displayed.
func (f field) texts() (texts []string) {
	shown := map[string]string{}
	for option := range f.options.Items() {
		if option.Kind() == object.Array {
			shown[option.At(0).Text()] = option.At(1).Text()
		}
	}
	for item := range f.value.Items() {
		text := item.Text()
		if item.Kind() == object.Number {
			text = strconv.FormatFloat(item.Float(), 'f', -1, 64)
		}
		if display, ok := shown[text]; ok {
			text = display
		}
		if strings.TrimSpace(text) != "" {
			texts = append(texts, unixLines.Replace(text))
		}
	}
	return texts
}

// choice names the button of a group that is on.
func (f field) choice(widget object.Value) string {
	state := onState(widget)
	if index, err := strconv.Atoi(state); err == nil && f.options.At(index).Exists() {
		return f.options.At(index).Text()
	}
	if state == "" || state == f.value.Name() { // the value knows its encoding
		return f.value.Text()
	}
	return state
}

// fieldValue gives a checkbox as a boolean, a blank as null, and a signature as an object that claims no validity.
func fieldValue(widgets []object.Value) any {
	f := fieldOf(widgets[0])
	switch texts := f.texts(); {
	case f.isToggle():
		group := f.flags&fieldRadio != 0 || slices.ContainsFunc(widgets, func(w object.Value) bool { return onState(w) != onState(widgets[0]) })
		on := slices.IndexFunc(widgets, f.isOn)
		if !group {
			return on >= 0
		}
		if on >= 0 {
			return f.choice(widgets[on])
		}
		if !isOff(f.value.Text()) {
			return f.value.Text()
		}
	case f.kind == "Sig":
		if !f.value.Get("Contents").Exists() {
			break
		}
		signature := value.NewObject("type", "signature", "verified", false)
		setTexts(signature, f.value, "Name", "name", "M", "date", "Reason", "reason", "Location", "location")
		return signature
	case f.kind == "Ch" && (f.flags&fieldMultiSelect != 0 || len(texts) > 1):
		list := make([]any, len(texts))
		for i, text := range texts {
			list[i] = text
		}
		return list
	case len(texts) > 0:
		return texts[0]
	}
	return value.Null{}
}

// readFields gives each field's value by its full name. Widgets are taken from the pages too,
// since a merged file often loses its list of fields.
func (r *reader) readFields() *value.Object {
	var names []string
	widgets, seen := map[string][]object.Value{}, map[object.Identity]bool{}
	var visit func(node object.Value, depth int64)
	visit = func(node object.Value, depth int64) {
		if seen[node.Identity()] || depth > limits.PDFNesting.Max {
			return
		}
		seen[node.Identity()] = true
		kids := node.Get("Kids")
		for kid := range kids.Items() {
			visit(kid, depth+1)
		}
		f, name := fieldOf(node), fieldName(node)
		if kids.At(0).Exists() || name == "" || f.kind == "" || f.kind == "Btn" && !f.isToggle() || f.kind == "Tx" && f.flags&fieldPassword != 0 {
			return
		}
		if widgets[name] = append(widgets[name], node); len(widgets[name]) == 1 {
			names = append(names, name)
		}
	}
	for node := range r.catalog.Get("AcroForm").Get("Fields").Items() {
		visit(node, 0)
	}
	for i := range r.pages {
		for annotation := range r.pages[i].dict.Get("Annots").Items() {
			if annotation.Get("Subtype").Is("Widget") {
				visit(annotation, 0)
			}
		}
	}
	fields := value.NewObject()
	for _, name := range names {
		fields.Set(name, fieldValue(widgets[name]))
	}
	return fields
}
