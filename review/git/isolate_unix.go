//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// Isolate makes the end of the command's context end the processes that it started, too.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
