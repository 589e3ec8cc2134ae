//go:build amd64 || arm64

package sandbox

import (
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// harmlessCalls touch only the process itself, its open files, or paths that Landlock guards.
var harmlessCalls = []uint32{
	unix.SYS_READ, unix.SYS_READV, unix.SYS_PREAD64, unix.SYS_PREADV, unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_LSEEK,
	unix.SYS_CLOSE, unix.SYS_CLOSE_RANGE, unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_EVENTFD2,
	unix.SYS_FADVISE64,
	unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FSTATFS, unix.SYS_GETDENTS64, unix.SYS_READLINKAT,
	unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR, unix.SYS_UMASK,
	unix.SYS_EXECVE,
	unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MPROTECT, unix.SYS_MREMAP, unix.SYS_MINCORE, unix.SYS_MEMBARRIER,
	unix.SYS_PKEY_ALLOC, unix.SYS_PKEY_FREE, unix.SYS_PKEY_MPROTECT,
	unix.SYS_FUTEX, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ, unix.SYS_EXIT,
	unix.SYS_EXIT_GROUP,
	unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_SCHED_GETPARAM, unix.SYS_SCHED_GETSCHEDULER,
	unix.SYS_GETCPU,
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGSUSPEND,
	unix.SYS_RT_SIGTIMEDWAIT,
	unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL, unix.SYS_SETITIMER, unix.SYS_TIMER_CREATE, unix.SYS_TIMER_SETTIME,
	unix.SYS_TIMER_DELETE,
	unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, unix.SYS_PPOLL,
	unix.SYS_PSELECT6,
	unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_NANOSLEEP, unix.SYS_GETTIMEOFDAY,
	unix.SYS_TIMES,
	unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID,
	unix.SYS_GETEGID,
	unix.SYS_GETRLIMIT, unix.SYS_GETRUSAGE, unix.SYS_CAPGET, unix.SYS_UNAME, unix.SYS_SYSINFO, unix.SYS_GETRANDOM,
	unix.SYS_GETSOCKNAME, unix.SYS_GETSOCKOPT, unix.SYS_SENDTO, unix.SYS_RECVFROM, unix.SYS_SHUTDOWN,
}

// Offsets in the kernel's seccomp_data.
const (
	numberOffset       = 0
	architectureOffset = 4
	argumentsOffset    = 16
)

// test holds if a word of the call's data, under the mask, has the value.
type test struct{ offset, mask, value uint32 }

func bits(argument, mask, value uint32) test { return test{argumentsOffset + 8*argument, mask, value} }

func equal(argument, value uint32) test { return bits(argument, math.MaxUint32, value) }

// filter is a program for seccomp. Its first matching clause decides.
type filter []unix.SockFilter

func (f *filter) answer(result, call uint32, tests ...test) {
	tests = append([]test{{numberOffset, math.MaxUint32, call}}, tests...)
	for i, t := range tests {
		pastClause := uint8(3*(len(tests)-1-i) + 1)
		*f = append(*f,
			unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: t.offset},
			unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: t.mask},
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: t.value, Jf: pastClause})
	}
	*f = append(*f, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: result})
}

func (f *filter) allow(call uint32, tests ...test) { f.answer(unix.SECCOMP_RET_ALLOW, call, tests...) }

func newFilter() filter {
	f := filter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: architectureOffset},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: architecture, Jt: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_KILL_PROCESS},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: numberOffset},
	}
	for _, call := range append(harmlessCalls, olderCalls...) {
		f = append(f,
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: call, Jf: 1},
			unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	}
	// Landlock's first version lets a readable file be emptied.
	for call, flags := range openCalls() {
		f.allow(call, bits(flags, unix.O_TRUNC, 0))
		f.allow(call, bits(flags, unix.O_ACCMODE, unix.O_WRONLY))
	}
	// The memory limit binds one process, and counts neither shared memory nor stacks.
	f.allow(unix.SYS_CLONE, bits(0, unix.CLONE_THREAD, unix.CLONE_THREAD))
	f.allow(unix.SYS_MMAP, bits(3, unix.MAP_SHARED|unix.MAP_GROWSDOWN, 0))
	f.allow(unix.SYS_MMAP, bits(3, unix.MAP_ANONYMOUS|unix.MAP_GROWSDOWN, 0))
	f.allow(unix.SYS_PRLIMIT64, equal(2, 0), test{argumentsOffset + 8*2 + 4, math.MaxUint32, 0})
	const processAdvice = 63 // Higher values poison the machine's pages.
	f.allow(unix.SYS_MADVISE, bits(2, ^uint32(processAdvice), 0))
	// Event loops wake themselves through a pair, which can reach nothing else.
	const socketType = 0xf
	f.allow(unix.SYS_SOCKETPAIR, equal(0, unix.AF_UNIX), bits(1, socketType, unix.SOCK_STREAM))
	for _, call := range []uint32{unix.SYS_KILL, unix.SYS_TGKILL} {
		f.allow(call, equal(0, uint32(os.Getpid())))
	}
	for _, command := range []uint32{
		unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL,
	} {
		f.allow(unix.SYS_FCNTL, equal(1, command))
	}
	const fionbio, fioclex = 0x5421, 0x5451
	for _, command := range []uint32{unix.TCGETS, unix.TIOCINQ, fionbio, fioclex} {
		f.allow(unix.SYS_IOCTL, equal(1, command))
	}
	f.allow(unix.SYS_PRCTL, equal(0, unix.PR_SET_NAME))
	// A filter cannot see these calls' arguments. Told that they do not exist, libraries use the older ones.
	f.answer(unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS), unix.SYS_CLONE3)
	f.answer(unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS), unix.SYS_OPENAT2)
	return append(f, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)})
}

func confineCalls() error {
	f := newFilter()
	program := unix.SockFprog{Len: uint16(len(f)), Filter: &f[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0,
		uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
