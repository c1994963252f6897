//go:build !linux

package files

// BeingWritten reports whether some process is known to have the file open for writing. Only Linux tells.
func BeingWritten(string) bool { return false }
