package walk

import (
	"context"
	"errors"

	"github.com/ocw-doc/ocw-doc/engine/recipe"
	"github.com/ocw-doc/ocw-doc/layout"
)

// fetch sends a request step over HTTP, and gives the answer's document and final URL.
func (w *Walk) fetch(ctx context.Context, step *recipe.Step, in *scope, url string) (*layout.Document, string, error) {
	return nil, "", errors.ErrUnsupported
}
