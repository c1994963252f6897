// Package limits declares every bound on input, and each file's memory budget.
//
// The page of limits in the manual is generated from these declarations.
package limits

import (
	"slices"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// A Limit is a stated bound that lies above real use.
type Limit struct {
	Area   string // "PDF", "Workbooks"
	Name   string // what is counted: "pages in one file"
	Max    int64
	Remedy string
}

var declared []*Limit

func declare(area, name string, most int64, remedy string) *Limit {
	limit := &Limit{Area: area, Name: name, Max: most, Remedy: remedy}
	declared = append(declared, limit)
	return limit
}

// All lists the limits.
func All() []*Limit { return slices.Clone(declared) }

// Check gives an error that names the limit when n is above it.
func (l *Limit) Check(n int64) error {
	if n <= l.Max {
		return nil
	}
	return l.Exceeded()
}

// Exceeded is the error for input past the limit.
func (l *Limit) Exceeded() error {
	return fault.New("", l.Remedy, "%w: more than %d %s", fault.ErrLimit, l.Max, l.Name)
}
