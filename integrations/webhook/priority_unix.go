//go:build unix

package webhook

import (
	"os"
	"syscall"
)

// lowerPriority lowers that of a process's whole group.
func lowerPriority(process *os.Process, niceness int) {
	_ = syscall.Setpriority(syscall.PRIO_PGRP, process.Pid, niceness)
}
