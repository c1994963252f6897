package document

import (
	"context"
	"errors"
	"github.com/ocw-doc/ocw-doc/layout"
)

// Options steer the reading of a file.
type Options = layout.ReadOptions

// Open reads the file at path. The caller closes the document.
func Open(ctx context.Context, path string, options Options) (*layout.Document, error) {
	return nil, errors.ErrUnsupported
}

// Read recognises the format of a source and calls its reader.
func Read(ctx context.Context, source layout.Source, options Options) (*layout.Document, error) {
	return nil, errors.ErrUnsupported
}

// Known reports whether a file name has the extension of a format that is read.
func Known(name string) bool { return true }
