package browser

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestOnlyTheFoldersOfDeadRunsAreSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, dead := must[scratch](t)(newScratch()), must[scratch](t)(newScratch())
	defer live.remove()
	socket := filepath.Join(os.TempDir(), "org.chromium", "SingletonSocket")
	check(t, errors.Join(os.Mkdir(filepath.Dir(socket), 0o700), os.WriteFile(socket, nil, 0o600), os.Symlink(socket, filepath.Join(dead.data(), "SingletonSocket"))))
	check(t, dead.lock.Unlock())
	sweepScratch()
	if left := must[[]string](t)(filepath.Glob(filepath.Join(os.TempDir(), "*"))); len(left) != 1 || left[0] != live.folder {
		t.Errorf("left %q, want %s", left, live.folder)
	}
}

func TestAFrozenBrowserIsReplaced(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("long", 20)) // too long for Chromium's socket
	check(t, os.Mkdir(long, 0o700))
	t.Setenv("TMPDIR", long)
	b := New(Options{})
	defer b.Close()
	openIn(t, b, ContextOptions{})
	frozen := b.PID()
	b.current.options.patience = brief
	check(t, syscall.Kill(frozen, syscall.SIGSTOP))
	var status syscall.WaitStatus
	for !status.Stopped() { // until the signal has taken hold
		_, err := syscall.Wait4(frozen, &status, syscall.WUNTRACED, nil)
		if !errors.Is(err, syscall.EINTR) {
			check(t, err)
		}
	}
	_, p := openIn(t, b, ContextOptions{})
	if wantValue(t, p, "1 + 1", "2"); b.PID() == frozen {
		t.Error("it is the same browser")
	}
}
