//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// keepOwner matters when root fixes a mounted checkout. Other users may not give files away, nor need to.
func keepOwner(file *os.File, original os.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
