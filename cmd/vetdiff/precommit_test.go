package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func TestThePreCommitFramework(t *testing.T) {
	program := testtool.Require(t, "pre-commit")
	manifest, err := os.ReadFile(filepath.Join("..", "..", ".pre-commit-hooks.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	source, repo, home := madeup.NewRepo(t), madeup.NewRepo(t), t.TempDir()
	revision := source.Commit("hooks", madeup.Files{".pre-commit-hooks.yaml": string(manifest)})
	repo.Commit("start", madeup.Files{
		".pre-commit-config.yaml": "repos:\n- repo: " + source.Dir + "\n  rev: " + revision +
			"\n  hooks: [{id: vetdiff-system}]\n",
	})
	expect := func(blocks bool, arguments ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, append([]string{"run"}, arguments...)...)
		cmd.Dir, cmd.Env = repo.Dir, slices.Concat(os.Environ(), repo.Env, []string{"PRE_COMMIT_HOME=" + home})
		out, err := cmd.CombinedOutput()
		if (err != nil) != blocks || strings.Contains(string(out), "will halt") != blocks {
			t.Errorf("with %q: %v\n%s", arguments, err, out)
		}
	}
	repo.Write(madeup.Files{"a.py": "breakpoint()\n", "--fail-on=never": ""})
	repo.Git("add", ".")
	expect(true)
	repo.Commit("leftover", nil)
	expect(true, "--all-files")
	expect(true, "--files", "a.py")
	expect(true, "--from-ref", "HEAD~", "--to-ref", "HEAD")

	// An old issue in a staged file is not the commit's.
	repo.Write(madeup.Files{"a.py": "breakpoint()\ntotal = 1\n"})
	repo.Git("add", ".")
	expect(false)
	repo.Commit("clean", nil)
	expect(false, "--from-ref", "HEAD~", "--to-ref", "HEAD")
}
