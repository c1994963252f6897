package browser

import (
	"io/fs"
	"os/exec"
	"syscall"
)

// tieToParent keeps Ctrl+C from reaching the browser. It ends when its pipe closes.
func tieToParent(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// isOurs is true of all that the user's own temporary folder holds.
func isOurs(fs.DirEntry) bool { return true }
