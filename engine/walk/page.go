package walk

import (
	"context"
	"errors"

	"github.com/ocw-doc/ocw-doc/engine/recipe"
)

func (w *Walk) pageStep(ctx context.Context, step *recipe.Step, in *scope) error {
	return errors.ErrUnsupported
}

// onPage reports whether the walk has a live page.
func (w *Walk) onPage() bool { return w.Recipe.Web }

// liveMatches runs an extract on the live page.
func (w *Walk) liveMatches(ctx context.Context, step *recipe.Step, in *scope) ([]any, error) {
	return nil, errors.ErrUnsupported
}

// liveElements lists the items of a forEach with a selector.
func (w *Walk) liveElements(ctx context.Context, step *recipe.Step, in *scope) ([]any, error) {
	return nil, errors.ErrUnsupported
}

func (w *Walk) clickNext(ctx context.Context, step *recipe.Step, page *scope, began string) (*nextPage, error) {
	return nil, errors.ErrUnsupported
}

// navigateNext goes to the next page, and gives the URL that it ends on.
func (w *Walk) navigateNext(ctx context.Context, page *scope, url string) (string, error) {
	return "", errors.ErrUnsupported
}
