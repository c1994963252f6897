package value

import (
	"encoding/json"
	"fmt"
	"time"
)

// FromGo turns a Go value into a recipe value. nil is null, a time.Time is an Instant,
// recipe values stay as they are, and anything else is read as encoding/json writes it.
func FromGo(v any) (any, error) {
	switch v := v.(type) {
	case nil:
		return Null{}, nil
	case Null, bool, float64, string, LongNumber, Instant, *Object, *Sourced, Seq, Handle:
		return v, nil
	case time.Time:
		return Instant{v}, nil
	case []any:
		return convertItems(v, FromGo)
	}
	text, err := json.Marshal(v)
	if err != nil {
		return nil, fmt.Errorf("a Go %T has no JSON form: %w", v, err)
	}
	return ParseJSON(string(text))
}

// ToGo turns a recipe value into what encoding/json would give: nil, bool, float64, string, []any
// and map[string]any. A LongNumber is a json.Number and an Instant a time.Time.
func ToGo(v any) (any, error) {
	v, err := Resolve(v)
	switch v := v.(type) {
	case Null:
		return nil, nil
	case LongNumber:
		return json.Number(v), nil
	case Instant:
		return v.Time, nil
	case []any:
		return convertItems(v, ToGo)
	case *Object:
		members := make(map[string]any, v.Len())
		for key, member := range v.All() {
			if Plain(member) == nil {
				continue
			}
			if members[key], err = ToGo(member); err != nil {
				return nil, err
			}
		}
		return members, nil
	}
	return v, err
}

// Bare is [Resolve] at every depth: the result holds no Sourced, Handle or Seq.
func Bare(v any) (any, error) {
	v, err := Resolve(v)
	switch v := v.(type) {
	case []any:
		return convertItems(v, Bare)
	case *Object:
		if v == nil {
			return NewObject(), nil
		}
		values, err := convertItems(v.values, Bare)
		return ObjectOf(v.keys, values), err
	}
	return v, err
}

func convertItems(list []any, convert func(any) (any, error)) (converted []any, err error) {
	converted = make([]any, len(list))
	for i, item := range list {
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}
