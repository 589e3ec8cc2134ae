// Package sandbox starts a program that can compute, read a few folders and use its three pipes.
//
// On Linux the running binary starts a copy of itself in an empty network namespace. Before main,
// that copy sets its limits, confines its files with Landlock and its system calls with seccomp, and
// becomes the program. The filter refuses sockets by itself, so containers that forbid namespaces are served too.
package sandbox

import "io"

// MemoryBytes is the most memory that the program may make writable.
const MemoryBytes = 1 << 30

// Program is what to run.
type Program struct {
	// Args starts with the program's full path.
	Args []string
	Dir  string
	// Env is the whole environment.
	Env []string
	// Readable are files and folders besides the system's libraries. Missing ones are passed over.
	Readable []string
	// Trusted lets the program run unconfined where there is no sandbox.
	Trusted bool
}

// Pipes are a program's standard streams.
type Pipes struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}
