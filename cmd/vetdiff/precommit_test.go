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
	source, repo := madeup.NewRepo(t), madeup.NewRepo(t)
	revision := source.Commit("hooks", madeup.Files{".pre-commit-hooks.yaml": string(manifest)})
	repo.Commit("start", madeup.Files{".pre-commit-config.yaml": "repos:\n- repo: " + source.Dir + "\n  rev: " + revision + "\n  hooks: [{id: vetdiff-system}]\n"})
	for content, blocks := range map[string]bool{"total = 1\n": false, "breakpoint()\n": true} {
		repo.Write(madeup.Files{"a.py": content})
		repo.Git("add", "a.py")
		cmd := exec.CommandContext(t.Context(), program, "run")
		cmd.Dir, cmd.Env = repo.Dir, slices.Concat(os.Environ(), repo.Env, []string{"PRE_COMMIT_HOME=" + t.TempDir()})
		out, err := cmd.CombinedOutput()
		if (err != nil) != blocks || strings.Contains(string(out), "will halt") != blocks {
			t.Errorf("on %q: %v\n%s", content, err, out)
		}
	}
}
