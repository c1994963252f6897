// Package value holds the data that documents give and recipes work on.
//
// A value is a Go any of one of these types:
//
//	nil       missing, which is not the same as null
//	Null      JSON null
//	bool, float64, string
//	LongNumber  a number with more digits than a float64 holds
//	[]any     a list
//	*Object   an object that keeps its key order
//	Instant   a moment, made by the date transform
//	Seq       a list too large to hold, which can be walked again
//	Handle    a read document, or a part of one
//	*Sourced  any of the above, with where it was read
//
// Code that only wants the data calls [Plain] before it switches on the type.
// A value is never changed once another goroutine can see it.
package value

import (
	"iter"
	"time"
)

// Null is JSON null.
type Null struct{}

// LongNumber is an integer beyond 2^53, or a decimal that a float64 would round, as its digits.
// Arithmetic on such an integer is exact; a decimal takes part as the nearest float64.
type LongNumber string

// Instant is a moment. Its location is the zone in which its day is counted.
type Instant struct{ time.Time }

// A Seq is a list that is read as it is walked, such as the rows of a big sheet.
type Seq interface {
	// Items yields each item. An error ends the walk.
	Items() iter.Seq2[any, error]
}

// A Handle stands for a document. It turns into data only where that is asked for.
type Handle interface {
	// Data gives the JSON form, or the HTML text of markup.
	Data() (any, error)
}

// A Memberer is a Handle that can give one member without building the rest.
type Memberer interface {
	Member(name string) (any, error)
}

// Plain strips the source from a value. Its members and items keep theirs.
func Plain(v any) any {
	if s, ok := v.(*Sourced); ok {
		return s.Value
	}
	return v
}

// Resolve is [Plain], and also turns a Handle into its data and a Seq into a list.
func Resolve(v any) (any, error) {
	switch v := Plain(v).(type) {
	case Handle:
		data, err := v.Data()
		if err != nil {
			return nil, err
		}
		return Resolve(data)
	case Seq:
		list := []any{}
		for item, err := range v.Items() {
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		return list, nil
	default:
		return v, nil
	}
}

// Absent reports whether v is missing or null.
func Absent(v any) bool {
	switch Plain(v).(type) {
	case nil, Null:
		return true
	}
	return false
}
