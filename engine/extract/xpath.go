package extract

import (
	"errors"
	"github.com/ocw-doc/ocw-doc/engine/define"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

func xpathKind() kind {
	return kind{Entry: define.Entry{Name: "xpath"}, compile: func(string, *value.Object) (Finder, error) { return nil, errors.ErrUnsupported }}
}
