// Package fault describes a problem in a user's file: where it is, its cause and its remedy.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Causes that a caller can test for with errors.Is.
var (
	ErrPassword    = errors.New("needs a password")
	ErrNeedsOCR    = errors.New("needs OCR")
	ErrEncoding    = errors.New("unknown text encoding")
	ErrDamaged     = errors.New("damaged")
	ErrFormat      = errors.New("wrong format")
	ErrUnsupported = errors.New("not supported")
	ErrLimit       = errors.New("over a limit")
)

// An Error is a problem in a user's document or recipe. Any part but Err may be empty.
type Error struct {
	File   string // as the user wrote it
	Place  string // "page 3", "Prices!C7", "line 12"
	Err    error  // the cause
	Remedy string // what to try next
}

// New makes an Error whose cause is formatted as by fmt.Errorf.
func New(place, remedy, format string, args ...any) *Error {
	return &Error{Place: place, Remedy: remedy, Err: fmt.Errorf(format, args...)}
}

// InFile names the file in an error that does not name one yet.
func InFile(file string, err error) error {
	var known *Error
	switch {
	case err == nil, errors.As(err, &known) && known.File != "":
		return err
	case error(known) == err: // only the outermost error can be copied
		named := *known
		named.File = file
		return &named
	}
	return &Error{File: file, Err: err}
}

func (e *Error) Unwrap() error { return e.Err }

func (e *Error) Error() string {
	var text strings.Builder
	for _, part := range []string{e.File, e.Place} {
		if part != "" {
			text.WriteString(part + ": ")
		}
	}
	text.WriteString(e.Err.Error())
	if e.Remedy != "" {
		text.WriteString("; " + e.Remedy)
	}
	return text.String()
}

// Recover turns a panic into an error, so that one file fails alone. Defer it directly.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = New("", "open and save the file again, or report this as a bug", "%w in a way that stopped the reader: %v", ErrDamaged, cause)
	}
}
