//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// systemPaths are what any dynamically linked program needs.
var systemPaths = []string{
	"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store",
	"/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom",
}

func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// confineFiles uses only the rights of Landlock's first version, so every kernel gives the same sandbox:
// the filter refuses what later versions added. It binds one thread, where go-landlock links C to bind them all.
func confineFiles(readable []string) error {
	const firstVersionRights = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1
	handled := unix.LandlockRulesetAttr{Handled_access_fs: firstVersionRights}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)),
		unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	err := allow(ruleset, os.DevNull, unix.LANDLOCK_ACCESS_FS_READ_FILE|unix.LANDLOCK_ACCESS_FS_WRITE_FILE)
	for _, path := range append(readable, systemPaths...) {
		// A path that cannot be examined stays closed.
		if info, statErr := os.Stat(path); statErr == nil {
			rights := uint64(unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE)
			if info.IsDir() {
				rights |= unix.LANDLOCK_ACCESS_FS_READ_DIR
			}
			err = errors.Join(err, allow(ruleset, path, rights))
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return err
}

func allow(ruleset uintptr, path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return &os.PathError{Op: "open", Path: path, Err: err}
	}
	beneath := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH,
		uintptr(unsafe.Pointer(&beneath)), 0, 0, 0); errno != 0 {
		return &os.PathError{Op: "allow", Path: path, Err: errno}
	}
	return unix.Close(fd)
}
