package ci_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
)

// stacked opens a blocked request into main, and a clean one with the same head into the branch that has the issue.
func stacked(t *testing.T, host forgetest.Host) (w *world, blocked, clean forge.Ref) {
	w = newWorld(t, host, files{"a.txt": "halt(1)\n"})
	w.work.Git("branch", "parent")
	host.Push(w.work, "parent")
	w.push(files{"b.txt": "fine\n"})
	return w, w.ref, host.OpenInto("feature", "parent")
}

func TestSecondRequestDoesNotUnblockTheFirst(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w, blocked, clean := stacked(t, fake)
		w.review()
		w.ref = clean
		if w.review(); fake.View(blocked).Status.State != forge.Failure {
			t.Errorf("the blocked request's status is %+v", fake.View(blocked).Status)
		}
		w.contains(fake.View(clean).Status.Description, "request 1 has the same commit")
		w.expectNoWrites()
		if fake.Close(blocked); w.review().Status.State != forge.Success {
			t.Error("a closed request still blocks")
		}
	})
}

func TestRequestThatBlocksDuringOurWriteIsNoticed(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	w, blocked, clean := stacked(t, fake)
	summary := "### vetdiff: blocked\n<!-- vetdiff state=failure&summary=" + w.work.Git("rev-parse", "HEAD") + " -->"
	fake.Gate().Inject(func(call forgetest.Call) forgetest.Fault {
		if call.Writes() && strings.Contains(call.Body, `"success"`) {
			fake.Add(blocked, forgetest.Note{Author: forgetest.Bot, Body: summary}, false)
		}
		return forgetest.None
	})
	if w.ref = clean; w.review().Status.State != forge.Failure {
		t.Error("the status stayed green")
	}
}

func TestJobFailsWhileAnotherRequestWithItsHeadIsBlocked(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	w, _, _ := stacked(t, fake)
	w.review()
	p := &pipeline{world: w, fake: fake}
	result, _ := p.run(p.actions("pull_request", t.TempDir(),
		`"pull_request": {"number": 2, "head": {"sha": %q}, "base": {"ref": "parent"}}`,
		w.work.Git("rev-parse", "HEAD")))
	if result.Report.ExitCode() != 0 || !result.Held {
		t.Errorf("got %+v", result)
	}
}

func TestGitLabStatusJoinsThePipelineThatGatesTheMerge(t *testing.T) {
	fake := forgetest.NewGitLab(t)
	w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
	blocks := func(when string) {
		t.Helper()
		if status := w.review().Status; status.State != forge.Failure {
			t.Errorf("%s: the head pipeline holds %+v", when, status)
		}
		w.expectNoWrites()
	}
	head := w.work.Git("rev-parse", "HEAD")
	blocks("before any pipeline")
	for range 2 {
		fake.RunPipeline(forgetest.Pipeline{Ref: "refs/merge-requests/1/head", Commit: head, Source: head})
		blocks("with a new pipeline on the same commit")
	}

	merged := w.work.Git("commit-tree", "-p", "main", "-p", head, "-m", "merge", "HEAD^{tree}")
	w.work.Git("push", "--quiet", fake.GitDir(forgetest.Repo), merged+":refs/merge-requests/1/merge")
	fake.RunPipeline(forgetest.Pipeline{Ref: "refs/merge-requests/1/merge", Commit: merged, Source: head})
	blocks("with a merged result")
	w.push(files{"b.txt": "fine\n"})
	blocks("while the last push's merged result is still named")
}

func TestGitLabStatusOfAFork(t *testing.T) {
	fake := forgetest.NewGitLab(t)
	fake.Configure(forgetest.Options{Forks: true, ForkIsClosed: true})
	w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
	if result := w.attempt(); !errors.Is(result.PostErr, forge.ErrForkOutOfReach) || len(fake.Pipelines()) != 0 {
		t.Errorf("got %v, and the pipelines %+v", result.PostErr, fake.Pipelines())
	}
	fake.Configure(forgetest.Options{Forks: true})
	if w.review().Status.State != forge.Failure || len(fake.Pipelines()) != 1 || !fake.Pipelines()[0].InFork {
		t.Errorf("got the pipelines %+v", fake.Pipelines())
	}
}

func TestForkOfAPrivateProjectIsDeepenedFromItself(t *testing.T) {
	p := newPipeline(t, forgetest.NewGitLab(t))
	p.fake.AddRepo("other/shop")
	p.work.Git("push", "--quiet", p.fake.GitDir("other/shop"), "feature")
	checkout, server := p.shallowClone("feature"), p.fake.Server()
	origin := strings.Replace(server.CloneURL("other/shop"), "://", "://gitlab-ci-token:"+forgetest.ForkJobToken+"@", 1)
	p.work.Git("-C", checkout, "remote", "set-url", "origin", origin)
	result, _ := p.run(files{
		"GITLAB_CI": "true", "CI_SERVER_URL": server.URL, "CI_SERVER_TLS_CA_FILE": server.CAFile,
		"CI_JOB_TOKEN": forgetest.ForkJobToken, "CI_PROJECT_PATH": "other/shop", "CI_PROJECT_DIR": checkout,
		"CI_COMMIT_SHA": p.head, "CI_MERGE_REQUEST_IID": "1", "CI_MERGE_REQUEST_PROJECT_PATH": forgetest.Repo,
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "CI_MERGE_REQUEST_DIFF_BASE_SHA": p.fork,
	})
	p.finds(result, "halt(ours)")
}

func TestSummaryComesFirstAndErrorsBeforeWarnings(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "halt(1)\n", "b.txt": "halt(2)\n"})
		w.work.Git("switch", "--quiet", "main")
		w.work.Commit(files{".vetdiff.yml": "overrides: [{paths: [a.txt], severity: {debug-code: warning}}]\n"})
		fake.Push(w.work, "main")
		view := w.expect("open", 2, 0)
		if view.Comments[0].ID > view.Threads[0].ID || view.Threads[0].Path != "b.txt" || view.Reviews != 2 {
			t.Errorf("got %+v", view)
		}
	})
}
