package main

import (
	"os"
	"runtime/debug"
)

// headroom is never touched, so it takes no real memory. It counts as live, which keeps the
// collector from running every few pages while the true heap is only a few megabytes.
var headroom []byte

func tuneCollector() {
	if os.Getenv("GOGC") == "" && headroom == nil {
		headroom = make([]byte, 24<<20)
	}
	// The collector lets the heap double. Under a cap that would end the process before a file's budget does.
	if most := memoryCap(); most > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(most / 3 * 2)
	}
}
