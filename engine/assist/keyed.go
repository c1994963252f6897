package assist

import "sync"

// keyed holds what was learned for each key. One goroutine has an entry at a time, so those that
// need the same answer wait for one call.
type keyed[T any] struct{ entries sync.Map }

type entry[T any] struct {
	mu    sync.Mutex
	state T
}

func (k *keyed[T]) hold(key string) (state *T, release func()) {
	found, _ := k.entries.LoadOrStore(key, &entry[T]{})
	e := found.(*entry[T])
	e.mu.Lock()
	return &e.state, e.mu.Unlock
}
