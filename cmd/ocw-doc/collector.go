package main

import "os"

// headroom is never touched, so it takes no real memory. It counts as live, which keeps the
// collector from running every few pages while the true heap is only a few megabytes.
var headroom []byte

func tuneCollector() {
	if os.Getenv("GOGC") == "" && headroom == nil {
		headroom = make([]byte, 24<<20)
	}
}
