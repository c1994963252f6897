package value

import (
	"iter"
	"slices"
)

// indexAbove is the size from which a map finds a key faster than a scan.
const indexAbove = 24

// An Object is a JSON object that keeps its key order. A nil *Object reads as empty.
type Object struct {
	keys   []string
	values []any
	index  map[string]int
}

// NewObject makes an object from alternating keys and values.
func NewObject(pairs ...any) *Object {
	o := &Object{keys: make([]string, 0, len(pairs)/2), values: make([]any, 0, len(pairs)/2)}
	for i := 0; i+1 < len(pairs); i += 2 {
		key, _ := pairs[i].(string)
		o.Set(key, pairs[i+1])
	}
	return o
}

// ObjectOf makes an object that owns values and shares its distinct keys, as the rows of a table do.
func ObjectOf(keys []string, values []any) *Object {
	return &Object{keys: slices.Clip(keys), values: values}
}

func (o *Object) find(key string) int {
	if o == nil {
		return -1
	}
	if o.index == nil {
		return slices.Index(o.keys, key)
	}
	if i, ok := o.index[key]; ok {
		return i
	}
	return -1
}

// Get gives a member, or missing.
func (o *Object) Get(key string) any {
	if i := o.find(key); i >= 0 {
		return o.values[i]
	}
	return nil
}

// Has reports whether the key is present.
func (o *Object) Has(key string) bool { return o.find(key) >= 0 }

// Set replaces a member in its place, or adds it at the end.
func (o *Object) Set(key string, v any) {
	if i := o.find(key); i >= 0 {
		o.values[i] = v
		return
	}
	o.keys, o.values = append(o.keys, key), append(o.values, v)
	switch {
	case o.index != nil:
		o.index[key] = len(o.keys) - 1
	case len(o.keys) > indexAbove:
		o.index = make(map[string]int, 2*len(o.keys))
		for i, k := range o.keys {
			o.index[k] = i
		}
	}
}

// Without gives a shallow copy that lacks the given keys.
func (o *Object) Without(keys ...string) *Object {
	copied := &Object{}
	for k, v := range o.All() {
		if !slices.Contains(keys, k) {
			copied.Set(k, v)
		}
	}
	return copied
}

// Len is the number of members.
func (o *Object) Len() int { return len(o.Keys()) }

// Keys gives the keys in order. The caller must not change them.
func (o *Object) Keys() []string {
	if o == nil {
		return nil
	}
	return o.keys
}

// At gives the value of the i-th key.
func (o *Object) At(i int) any { return o.values[i] }

// All yields the members in order.
func (o *Object) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i, key := range o.Keys() {
			if !yield(key, o.values[i]) {
				return
			}
		}
	}
}

// The getters below read an object whose shape was checked. An absent member gives the zero value.

// Text gives a text member.
func (o *Object) Text(key string) string { return member[string](o, key) }

// Bool gives a boolean member.
func (o *Object) Bool(key string) bool { return member[bool](o, key) }

// Number gives a number member.
func (o *Object) Number(key string) float64 { return member[float64](o, key) }

// Int gives an integer member.
func (o *Object) Int(key string) int { return int(o.Number(key)) }

// IntOr gives an integer member, or fallback when it is absent.
func (o *Object) IntOr(key string, fallback int) int {
	if !o.Has(key) {
		return fallback
	}
	return o.Int(key)
}

// Object gives an object member.
func (o *Object) Object(key string) *Object { return member[*Object](o, key) }

// List gives a list member.
func (o *Object) List(key string) []any { return member[[]any](o, key) }

// Texts gives the text items of a list member.
func (o *Object) Texts(key string) []string { return items[string](o.List(key)) }

// Objects gives the object items of a list member.
func (o *Object) Objects(key string) []*Object { return items[*Object](o.List(key)) }

func member[T any](o *Object, key string) T {
	v, _ := Plain(o.Get(key)).(T)
	return v
}

func items[T any](list []any) []T {
	var found []T
	for _, item := range list {
		if v, ok := Plain(item).(T); ok {
			found = append(found, v)
		}
	}
	return found
}
