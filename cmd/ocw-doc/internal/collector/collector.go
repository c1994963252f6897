// Package collector tunes the garbage collector for the command. GOGC and GOMEMLIMIT win over it.
//
// It imports so little that it starts before the large libraries, whose tables would otherwise be
// collected once or twice before main begins.
package collector

import (
	"os"
	"runtime/debug"
	"time"
)

const (
	headroomBytes = 24 << 20
	// Until startTime is over, the first collection waits for a heap of 4 MB × startPercent / 100.
	startPercent = 1400
	startTime    = 30 * time.Millisecond
)

// headroom is never touched, so it takes no real memory. It counts as live, which keeps the
// collector from running every few pages while the true heap is only a few megabytes.
var headroom []byte //nolint:unused // it is only held

func init() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(startPercent)
		headroom = make([]byte, headroomBytes)
		time.AfterFunc(startTime, func() { debug.SetGCPercent(usual) })
	}
	// The collector lets the heap double. Under a cap that would end the process before a file's budget does.
	if most := memoryCap(); most > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(most / 3 * 2)
	}
}
