// Package git runs the git binary for refs, fetching and configuration. It returns no file content.
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Repo is a place to run git.
type Repo struct {
	// Dir is any folder of the repository. Empty means the working directory.
	Dir string
	// Env holds NAME=VALUE pairs to add to the process's own environment.
	Env []string
}

// Command prepares a git command. It speaks English, so that its errors can be recognised.
func (r Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	cmd.Env = slices.Concat(os.Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"}, r.Env, []string{
		// These would change what a path argument matches.
		"GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
	})
	return cmd
}

// AsStored returns the repository with its real objects, which a push sends, whatever `git replace` shows for them.
func (r Repo) AsStored() Repo {
	r.Env = append(slices.Clip(r.Env), "GIT_NO_REPLACE_OBJECTS=1")
	return r
}

// Output runs git and returns what it printed, without the last line break.
func (r Repo) Output(ctx context.Context, args ...string) (string, error) {
	return r.Pipe(ctx, nil, args...)
}

// Pipe is Output for a command that reads its standard input.
func (r Repo) Pipe(ctx context.Context, input io.Reader, args ...string) (string, error) {
	out, _, err := r.run(ctx, input, args)
	return out, err
}

// OutputAndWarnings is Output with what git printed on its standard error.
func (r Repo) OutputAndWarnings(ctx context.Context, args ...string) (out, warnings string, err error) {
	return r.run(ctx, nil, args)
}

func (r Repo) run(ctx context.Context, input io.Reader, args []string) (out, warnings string, err error) {
	cmd := r.Command(ctx, args...)
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", "", Explain(args[0], err, stderr.String())
	}
	return strings.TrimSuffix(stdout.String(), "\n"), stderr.String(), nil
}

// Error is a git command that ran and failed.
type Error struct {
	Command  string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with code %d", e.Command, e.ExitCode)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// ErrMissing is returned when there is no git binary.
var ErrMissing = errors.New("git is not on PATH; install git 2.31 or later")

// Explain turns the error of a git command into one that carries git's own words.
func Explain(command string, err error, stderr string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return ErrMissing
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &Error{command, exit.ExitCode(), strings.TrimPrefix(strings.TrimSpace(stderr), "fatal: ")}
	}
	if missing, ok := errors.AsType[*fs.PathError](err); ok && missing.Op == "chdir" {
		return fmt.Errorf("cannot work in %s: %w", missing.Path, missing.Err)
	}
	return fmt.Errorf("git %s: %w", command, err)
}

// ExitedWith reports whether err is a git command's exit with that code.
func ExitedWith(err error, code int) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.ExitCode == code
}
