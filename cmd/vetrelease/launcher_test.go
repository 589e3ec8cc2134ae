//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

// launch lays the npm packages out with a script for the binary. Without a script, that package is missing.
func launch(t *testing.T, script string, args ...string) *exec.Cmd {
	node, dir := testtool.Require(t, "node"), t.TempDir()
	madeup.WriteFiles(t, dir, madeup.Files{
		"package.json": `{"name": "vetdiff", "version": "1.2.3"}`, "bin/vetdiff.js": string(launcher),
	})
	if script != "" {
		system, err := exec.Command(node, "-p", "process.platform + '-' + process.arch").Output()
		if err != nil {
			t.Fatal(err)
		}
		binary := "node_modules/vetdiff-" + strings.TrimSpace(string(system)) + "/vetdiff"
		madeup.WriteFiles(t, dir, madeup.Files{binary: "#!/bin/sh\n" + script})
		if err := os.Chmod(filepath.Join(dir, binary), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return exec.CommandContext(t.Context(), node, append([]string{filepath.Join(dir, "bin/vetdiff.js")}, args...)...)
}

func TestLauncherPassesTheExitCodeOn(t *testing.T) {
	for script, want := range map[string]int{"exit 0": 0, "exit $1": 1, "kill -KILL $$": 2, "": 2} {
		command := launch(t, script, "1")
		if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != want {
			t.Errorf("%q gives %v, want %d: %s", script, command.ProcessState, want, out)
		}
	}
}

func TestLauncherPassesASignalOn(t *testing.T) {
	command := launch(t, "trap 'exit 7' TERM; echo ready; while kill -0 $PPID; do sleep 0.1; done")
	out, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if err := command.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if _ = command.Wait(); command.ProcessState.ExitCode() != 7 {
		t.Errorf("got %v", command.ProcessState)
	}
}
