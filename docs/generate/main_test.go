package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for name, want := range generated() {
		if got, _ := os.ReadFile(filepath.Join("..", name)); !bytes.Equal(got, want) {
			t.Errorf("docs/%s is stale; run go generate ./docs/...", name)
		}
	}
}
