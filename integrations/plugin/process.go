package plugin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/plugin/sandbox"
)

// process is a running plugin. It is not safe for concurrent use.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	stderr        *tail
	conversation  *conversation
	timeLimit     time.Duration
}

func startProcess(program sandbox.Program, timeLimit time.Duration) (*process, error) {
	theirStdin, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	stdout, theirStdout, err := os.Pipe()
	p := &process{
		stdin: stdin, stdout: stdout, stderr: &tail{}, conversation: newConversation(stdin, stdout),
		timeLimit: timeLimit,
	}
	if err == nil {
		p.cmd, err = sandbox.Start(program, sandbox.Pipes{Stdin: theirStdin, Stdout: theirStdout, Stderr: p.stderr})
	}
	if closeAll(theirStdin, theirStdout); err != nil {
		closeAll(stdin, stdout)
		return nil, err
	}
	return p, nil
}

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}

// call makes one request. After any error but an answerError, the process has ended.
func (p *process) call(
	ctx context.Context, method string, params, result any, handle func(context.Context) handler,
) error {
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeLimit,
		fmt.Errorf("it did not answer %s within the limit of %v", method, p.timeLimit))
	defer cancel()
	spare := context.AfterFunc(ctx, p.kill)
	answer := noRequests
	if handle != nil {
		answer = handle(ctx)
	}
	err := p.conversation.call(method, params, result, answer)
	_, answered := errors.AsType[*answerError](err)
	switch {
	case !spare():
		err = context.Cause(ctx)
	case err == nil || answered:
		return err
	case errors.Is(err, errClosed):
		p.wait()
		return fmt.Errorf("it ended during %s (%v)%s", method, p.cmd.ProcessState, p.stderr.lastWords())
	}
	p.kill()
	p.wait()
	return err
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	closeAll(p.stdin, p.stdout)
}

// wait gives the process a moment to end by itself. Its exit is in cmd.ProcessState.
func (p *process) wait() {
	closeAll(p.stdin)
	defer time.AfterFunc(time.Second, p.kill).Stop()
	_ = p.cmd.Wait()
	closeAll(p.stdout)
}

// tail keeps the last whole lines that were written to it.
type tail struct{ text []byte }

func (t *tail) Write(more []byte) (int, error) {
	const kept = 64 << 10
	if t.text = append(t.text, more...); len(t.text) > 2*kept {
		_, t.text, _ = bytes.Cut(t.text[len(t.text)-kept:], []byte("\n"))
	}
	return len(more), nil
}

func (t *tail) lastWords() string {
	const shown, longest = 8, 2000
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	if words := strings.Join(strings.Fields(strings.Join(lines[max(len(lines)-shown, 0):], " ")), " "); words != "" {
		return fmt.Sprintf("; its last words: %.*s", longest, words)
	}
	return ""
}
