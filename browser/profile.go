package browser

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// lockProfile claims a data folder. The system drops the lock of a process that died.
func lockProfile(folder string) (unlock func(), err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, ".opencraw.lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, fault.New("", "wait for that run to end", "browser profile %q is open in another browser", filepath.Base(folder))
	}
	return func() { _ = lock.Unlock() }, nil
}
