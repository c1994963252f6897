// Package testenv finds what some tests need from the machine.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Program gives the path of the first of the programs that is installed.
// Without one the test is skipped, or fails when it runs in CI.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not on the PATH", names[0])
	}
	t.Skipf("%s is not on the PATH", names[0])
	return ""
}

// Root gives a path below the repository's root.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, parts...)...)
}

// Corpus gives a path in the public test documents, which lie outside the repository:
// in $OCW_CORPUS, or else in ../shared/corpus. A test passes without them.
func Corpus(t testing.TB, parts ...string) (path string, found bool) {
	t.Helper()
	folder := os.Getenv("OCW_CORPUS")
	if folder == "" {
		folder = Root("..", "shared", "corpus")
	}
	path = filepath.Join(append([]string{folder}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		t.Log("the public test documents are not here")
		return "", false
	}
	return path, true
}
