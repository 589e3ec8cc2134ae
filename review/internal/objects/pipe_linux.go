package objects

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets git run further ahead of its reader, so that they switch less often. Failing only costs speed.
func widen(pipe io.Reader) {
	const largestAllowed = 1 << 20
	if file, ok := pipe.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, largestAllowed) })
		}
	}
}
