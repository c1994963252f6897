package items

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/ocw-doc/ocw-doc/engine"
)

// ErrClosed is the answer to an item that is submitted too late.
var ErrClosed = errors.New("the inbox takes no more items")

// An Inbox is a source that callers push items into. Items run first in, first out.
// The zero value is ready for use.
type Inbox struct {
	// OnResult, if set, hears of each item that has run, one at a time.
	OnResult func(engine.ItemResult)

	mu      sync.Mutex
	queue   []*submission
	running map[*engine.Item]*submission
	byID    map[string]*submission
	idle    []chan *engine.Item // the last is served first, so that the others may retire
	closed  bool
}

// A submission is one run of an item, which several callers may be waiting for.
type submission struct {
	item    *engine.Item
	callers int
	ended   chan struct{}
	result  engine.ItemResult
	err     error
}

// Load is how busy an inbox is.
type Load struct {
	Idle    int `json:"idle"` // windows
	Queued  int `json:"queued"`
	Running int `json:"running"`
}

// Load tells how busy the inbox is.
func (b *Inbox) Load() Load {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Load{len(b.idle), len(b.queue), len(b.running)}
}

// Submit waits for the item's result. An id that is queued or running shares that run.
// Ending ctx withdraws an item that is still queued, and never one that is running.
func (b *Inbox) Submit(ctx context.Context, item engine.Item) (engine.ItemResult, error) {
	s, err := b.admit(item)
	if err != nil {
		return engine.ItemResult{}, err
	}
	select {
	case <-s.ended:
		return s.result, s.err
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	s.callers--
	if i := slices.Index(b.queue, s); i >= 0 && s.callers == 0 {
		b.queue = slices.Delete(b.queue, i, i+1)
		delete(b.byID, item.ID)
	}
	return engine.ItemResult{}, context.Cause(ctx)
}

func (b *Inbox) admit(item engine.Item) (*submission, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, ErrClosed
	}
	if b.running == nil {
		b.running, b.byID = map[*engine.Item]*submission{}, map[string]*submission{}
	}
	s := b.byID[item.ID]
	if s == nil {
		item.KeepRecords = true
		s = &submission{item: &item, ended: make(chan struct{})}
		if item.ID != "" {
			b.byID[item.ID] = s
		}
		b.queue = append(b.queue, s)
		if last := len(b.idle) - 1; last >= 0 {
			b.idle[last] <- b.start()
			b.idle = b.idle[:last]
		}
	}
	s.callers++
	return s, nil
}

func (b *Inbox) start() *engine.Item {
	s := b.queue[0]
	b.queue, b.running[s.item] = b.queue[1:], s
	return s.item
}

// Next implements [engine.Source].
func (b *Inbox) Next(ctx context.Context) (*engine.Item, error) {
	given := make(chan *engine.Item, 1)
	b.mu.Lock()
	switch {
	case len(b.queue) > 0:
		given <- b.start()
	case b.closed:
		close(given)
	default:
		b.idle = append(b.idle, given)
	}
	b.mu.Unlock()
	select {
	case item := <-given:
		return item, nil
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.Index(b.idle, given); i >= 0 {
		b.idle = slices.Delete(b.idle, i, i+1)
		return nil, context.Cause(ctx)
	}
	return <-given, nil
}

// Finish implements [engine.Finisher].
func (b *Inbox) Finish(item *engine.Item, result engine.ItemResult) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.OnResult != nil {
		b.OnResult(result)
	}
	if s := b.running[item]; s != nil {
		delete(b.running, item)
		delete(b.byID, item.ID)
		s.result = result
		close(s.ended)
	}
}

// Close takes no more items. The rest finish, and then the work ends.
func (b *Inbox) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	for _, window := range b.idle {
		close(window)
	}
	b.idle = nil
}

// Abort closes the inbox, drops what is queued, and fails every Submit that is still waiting.
func (b *Inbox) Abort(reason error) {
	b.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.running {
		b.queue = append(b.queue, s)
	}
	for _, s := range b.queue {
		s.err = reason
		close(s.ended)
	}
	b.queue, b.running, b.byID = nil, nil, nil
}
