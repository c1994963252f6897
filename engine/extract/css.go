package extract

import (
	"errors"
	"github.com/ocw-doc/ocw-doc/engine/define"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

func cssKind() kind {
	return kind{Entry: define.Entry{Name: "css"}, compile: func(string, *value.Object) (Finder, error) { return nil, errors.ErrUnsupported }}
}
