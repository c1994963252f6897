package assist

import (
	"fmt"
	"strings"
)

// A Preset says which kinds of help are on.
type Preset struct {
	Name       string
	Fallback   bool // the model is asked for the values that selectors, or a recipe, missed
	ModelFirst bool // the model fills the schema on every page
	Heal       bool // the model proposes new selectors
	Infer      bool // the model writes the schema
	Actions    bool // the model resolves semantic actions
}

// Presets lists the named presets, the recommended one first.
func Presets() []Preset {
	return []Preset{
		{Name: "recommended", Fallback: true, Heal: true, Actions: true},
		{Name: "model-first", ModelFirst: true, Heal: true, Actions: true},
		{Name: "extraction", Fallback: true},
		{Name: "inferred", Infer: true, Actions: true},
		{Name: "none"},
	}
}

// PresetNamed gives one of [Presets].
func PresetNamed(name string) (Preset, error) {
	var names []string
	for _, preset := range Presets() {
		if preset.Name == name {
			return preset, nil
		}
		names = append(names, preset.Name)
	}
	return Preset{}, fmt.Errorf("unknown preset %q; the presets are %s", name, strings.Join(names, ", "))
}
