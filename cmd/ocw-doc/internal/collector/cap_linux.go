package collector

import (
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// memoryCap gives the least of the process's and its container's limits on memory.
func memoryCap() int64 {
	most := uint64(math.MaxInt64)
	for _, resource := range [...]int{syscall.RLIMIT_DATA, syscall.RLIMIT_AS} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			most = min(most, limit.Cur)
		}
	}
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // without a limit it is missing, or says "max"
	if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
		most = min(most, limit)
	}
	return int64(most)
}
