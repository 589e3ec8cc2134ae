package sandbox

import (
	"fmt"
	"os/exec"
	"time"
)

// Start runs the program. The caller waits for it, or kills it.
func Start(program Program, pipes Pipes) (*exec.Cmd, error) { return start(program, pipes, Check()) }

func start(program Program, pipes Pipes, unavailable error) (*exec.Cmd, error) {
	switch {
	case unavailable == nil:
		return startConfined(program, pipes)
	case program.Trusted:
		cmd := program.command(program.Args, pipes)
		return cmd, cmd.Start()
	}
	return nil, fmt.Errorf(
		"it cannot be confined, because %w; to run it with all your rights, add it again with --trust", unavailable)
}

func (p Program) command(args []string, pipes Pipes) *exec.Cmd {
	// A nil Env would inherit the caller's.
	env := append([]string{}, p.Env...)
	return &exec.Cmd{
		Path: args[0], Args: args, Dir: p.Dir, Env: env, Stdin: pipes.Stdin, Stdout: pipes.Stdout, Stderr: pipes.Stderr,
		WaitDelay: time.Second,
	}
}
