package limits

import (
	"context"
	"sync/atomic"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// FileMemory is the default budget of one file.
var FileMemory = declare("Every file", "bytes held for one file", 768<<20, "split the file, or raise --file-memory")

type budgetKey struct{}

type budget struct {
	most int64
	used atomic.Int64
}

// WithBudget gives the work on one file a number of bytes that it may hold.
func WithBudget(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, budgetKey{}, &budget{most: bytes})
}

// Charge counts bytes that a reader is about to hold, or with a negative count has let go.
// It also reports a context that has ended, so one call per page or part serves both.
func Charge(ctx context.Context, bytes int64) error {
	if b, ok := ctx.Value(budgetKey{}).(*budget); ok && b.used.Add(bytes) > b.most {
		return fault.New("", FileMemory.Remedy, "%w: more than %d %s", fault.ErrLimit, b.most, FileMemory.Name)
	}
	return context.Cause(ctx)
}

// FileTime is the default time for one file. It leaves room for OCR of some hundred pages.
var FileTime = declare("Every file", "seconds for one file", 1800, "split the file, or raise --file-timeout")
