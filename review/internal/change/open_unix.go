//go:build unix

package change

import "syscall"

// A file that is opened as non-blocking spares the runtime four system calls.
const readFlags = syscall.O_RDONLY | syscall.O_NOFOLLOW | syscall.O_NONBLOCK
