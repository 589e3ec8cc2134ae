//go:build !unix

package git

import "os/exec"

// Isolate does nothing where there are no process groups. The command's children end when their pipes close.
func Isolate(*exec.Cmd) {}
