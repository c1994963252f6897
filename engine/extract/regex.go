package extract

import (
	"errors"
	"github.com/ocw-doc/ocw-doc/engine/define"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

func regexKind() kind {
	return kind{Entry: define.Entry{Name: "regex"}, compile: func(string, *value.Object) (Finder, error) { return nil, errors.ErrUnsupported }}
}
