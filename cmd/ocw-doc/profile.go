package main

import (
	"fmt"
	"os"
	"runtime/pprof"
)

// startProfile writes a CPU profile to the file that OCW_CPU_PROFILE names. default.pgo is made of such profiles.
func startProfile() (stop func()) {
	path := os.Getenv("OCW_CPU_PROFILE")
	if path == "" {
		return func() {}
	}
	file, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "warning: no CPU profile is written:", err)
		return func() {}
	}
	return func() {
		pprof.StopCPUProfile()
		_ = file.Close() // the command's own result counts for more
	}
}
