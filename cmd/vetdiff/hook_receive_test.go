package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func TestPreReceiveHookInGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	gitea, work := forgetest.StartGitea(t, testtool.Require(t, "gitea")), forgetest.NewWork(t)
	out, err := exec.CommandContext(t.Context(), "vetdiff", "hook", "install", "--pre-receive", "--repo",
		gitea.GitDir()).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "pre-receive.d") {
		t.Fatalf("%v\n%s", err, out)
	}
	work.Commit(map[string]string{"readme.txt": "hello\n"})
	gitea.Push(work, "main")

	secret := forgetest.Secret()
	work.Commit(map[string]string{"deploy.sh": "KEY=" + secret + "\n"})
	out, err = exec.CommandContext(t.Context(), "git", "-C", work.Dir, "push", gitea.PushURL(), "main").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "The push was refused") || strings.Contains(string(out), secret) {
		t.Errorf("%v\n%s", err, out)
	}
}
