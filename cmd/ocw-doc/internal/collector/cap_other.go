//go:build !linux

package collector

// memoryCap gives 0, for no known limit.
func memoryCap() int64 { return 0 }
