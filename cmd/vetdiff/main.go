// Command vetdiff reviews a change for debug code, unsorted imports, security flaws, secrets,
// unsafe infrastructure and bad dependencies.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func main() { os.Exit(run()) }

func run() int {
	collectLate()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for an orderly stop. The second has its usual effect.
	context.AfterFunc(ctx, stop)

	root := newRootCommand()
	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	} else if err != nil {
		lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
		for i, line := range lines {
			lines[i] = render.Printable(line)
		}
		root.PrintErrln("vetdiff: " + strings.Join(lines, "\n  "))
		return report.ExitIncomplete
	}
	return report.ExitClean
}

// exitCode is the error of a command that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// verdict is a report's exit code as a command's result.
func verdict(r *report.Report) error {
	if code := r.ExitCode(); code != report.ExitClean {
		return exitCode(code)
	}
	return nil
}
