// Package testtool finds the outside programs that some tests need.
package testtool

import (
	"os"
	"os/exec"
	"testing"
)

// Require returns the path of a program on PATH. Without it the test is skipped, but fails in CI.
func Require(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s is not on PATH, and CI must not skip this test", program)
	} else if err != nil {
		t.Skipf("%s is not on PATH", program)
	}
	return path
}
