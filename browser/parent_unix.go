//go:build unix && !linux

package browser

import (
	"os/exec"
	"syscall"
)

// tieToParent keeps Ctrl+C from reaching the browser. It ends when its pipe closes.
func tieToParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
