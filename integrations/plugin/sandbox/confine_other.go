//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"errors"
	"os/exec"
)

// Check says why programs cannot be confined here.
func Check() error { return errors.New("the sandbox needs Linux on x86-64 or ARM64") }

func startConfined(Program, Pipes) (*exec.Cmd, error) { return nil, Check() }
