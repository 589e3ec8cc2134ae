//go:build unix

package webhook

import (
	"os"
	"syscall"
)

// giveWay lowers the priority of a process's group, so that deliveries are answered promptly while all cores review.
func giveWay(process *os.Process) {
	const niceness = 10
	_ = syscall.Setpriority(syscall.PRIO_PGRP, process.Pid, niceness)
}
