package browser

import (
	"os/exec"
	"syscall"
)

// tieToParent keeps Ctrl+C from reaching the browser, and has the kernel end it with this process.
func tieToParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
