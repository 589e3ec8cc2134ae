//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes is that of the largest process of the command. Linux gives none less than vetbench's own size.
func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
