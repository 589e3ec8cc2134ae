//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// launcher is the name under which the binary confines itself. Its arguments are the
// readable paths, "--", and the program's own.
const launcher = "vetdiff-sandbox"

// Initialisers run on the main thread, which is the one to confine, and in test binaries too.
func init() {
	if len(os.Args) > 0 && os.Args[0] == launcher {
		split := slices.Index(os.Args, "--")
		fmt.Fprintln(os.Stderr, "cannot enter the sandbox:", become(os.Args[split+1:], os.Args[1:split]))
		os.Exit(1)
	}
}

// Check says why programs cannot be confined here, or returns nil.
func Check() error {
	if landlockVersion() < 1 {
		return errors.New("this kernel has no Landlock (Linux 5.13 or later, with it switched on)")
	}
	return nil
}

func startConfined(program Program, pipes Pipes) (cmd *exec.Cmd, err error) {
	for _, namespaces := range []uintptr{unix.CLONE_NEWUSER | unix.CLONE_NEWNET, 0} {
		cmd = program.command(slices.Concat([]string{launcher}, program.Readable, []string{"--"}, program.Args), pipes)
		cmd.Path = "/proc/self/exe"
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: namespaces, Setsid: true, Pdeathsig: syscall.SIGKILL}
		if err = cmd.Start(); err == nil {
			break
		}
	}
	return cmd, err
}

// become returns only if it fails.
func become(args, readable []string) error {
	const firstInherited = 3
	if err := errors.Join(
		unix.CloseRange(firstInherited, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		limit(unix.RLIMIT_DATA, MemoryBytes), limit(unix.RLIMIT_STACK, 8<<20), limit(unix.RLIMIT_NOFILE, 1024),
		limit(unix.RLIMIT_CORE, 0),
	); err != nil {
		return err
	}
	if err := confineFiles(readable); err != nil {
		return fmt.Errorf("landlock: %w", err)
	}
	if err := confineCalls(); err != nil {
		return fmt.Errorf("seccomp: %w", err)
	}
	return fmt.Errorf("%s: %w", args[0], unix.Exec(args[0], args, os.Environ()))
}

func limit(resource int, most uint64) error {
	var current unix.Rlimit
	if err := unix.Getrlimit(resource, &current); err != nil {
		return err
	}
	most = min(most, current.Max)
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most})
}
