package browser

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const scratchPrefix = "ocw-doc-browser-"

// A scratch is the temporary folder of one browser process, for its data and its downloads.
// It is locked while in use, so that one that a killed run has left can be told and removed.
type scratch struct {
	folder string
	lock   *flock.Flock
}

func scratchAt(folder string) scratch {
	return scratch{folder, flock.New(filepath.Join(folder, "lock"))}
}

func (s scratch) data() string { return filepath.Join(s.folder, "data") }

func newScratch() (scratch, error) {
	sweepScratch()
	folder, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return scratch{}, err
	}
	s := scratchAt(folder)
	if err = s.lock.Lock(); err == nil {
		err = os.Mkdir(s.data(), 0o700)
	}
	if err != nil {
		s.remove()
	}
	return s, err
}

func sweepScratch() {
	entries, _ := os.ReadDir(os.TempDir()) // what cannot be listed cannot be swept
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		s := scratchAt(filepath.Join(os.TempDir(), entry.Name()))
		if _, err := os.Lstat(s.data()); err != nil || !isOurs(entry) { // without data, its maker has yet to lock it
			continue
		}
		if stale, _ := s.lock.TryLock(); stale {
			s.remove()
		}
	}
}

// remove leaves to a later sweep what it cannot remove now.
func (s scratch) remove() {
	// Chromium keeps a socket in a temporary folder of its own, which it leaves behind when it is killed.
	if socket, err := os.Readlink(filepath.Join(s.data(), "SingletonSocket")); err == nil {
		folder := filepath.Dir(socket)
		_, _, _ = os.Remove(filepath.Join(folder, "SingletonSocket")), os.Remove(filepath.Join(folder, "SingletonCookie")), os.Remove(folder)
	}
	_ = s.lock.Unlock() // Windows cannot remove an open file
	_ = os.RemoveAll(s.folder)
}
