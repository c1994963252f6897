//go:build unix

package browser

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// longestTempDir leaves room for the socket that Chromium makes below it, and will not start without.
const longestTempDir = 55

// tieToParent keeps Ctrl+C from reaching the browser, and ends it with this process.
func tieToParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	// Its helpers go with it, or they would write to its folder after that was removed.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if len(os.TempDir()) > longestTempDir {
		cmd.Env = append(cmd.Environ(), "TMPDIR=/tmp")
	}
}

func isOurs(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
