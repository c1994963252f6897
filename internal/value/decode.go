package value

import (
	"errors"
)

// ParseJSON reads strict JSON, keeping key order and every digit of an integer.
func ParseJSON(text string) (any, error) { return nil, errors.ErrUnsupported }
