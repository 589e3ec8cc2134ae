package ci_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/ci"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/review/git"
)

// pipeline is a request whose branch is longer than a first fetch, and whose target has moved on.
type pipeline struct {
	*world
	fake                   *forgetest.Fake
	fork, head, tip, merge string
}

func newPipeline(t *testing.T, fake *forgetest.Fake) *pipeline {
	p := &pipeline{world: newWorld(t, fake, files{"a.txt": "halt(ours)\n"}), fake: fake}
	p.fork = p.work.Git("rev-parse", "main")
	for range 70 {
		p.work.Git("commit", "--quiet", "--allow-empty", "--message=more")
	}
	p.head = p.work.Git("rev-parse", "HEAD")
	fake.Push(p.work, "feature")
	p.work.Git("switch", "--quiet", "main")
	p.tip = p.work.Commit(files{"b.txt": "halt(theirs)\n"})
	fake.Push(p.work, "main")
	p.work.Git("switch", "--quiet", "--create", "merge")
	p.work.Git("merge", "--quiet", "--no-edit", "feature")
	p.merge = p.work.Git("rev-parse", "HEAD")
	fake.Push(p.work, "merge")
	return p
}

func (p *pipeline) shallowClone(branch string) string {
	dir := p.TempDir()
	p.work.Git("clone", "--quiet", "--depth=1", "--branch", branch, "file://"+p.fake.GitDir(forgetest.Repo), dir)
	return dir
}

// run returns the result with all that the pipeline was given besides.
func (p *pipeline) run(variables ...files) (ci.Result, string) {
	p.Helper()
	all := files{"GITHUB_STEP_SUMMARY": filepath.Join(p.TempDir(), "summary")}
	for _, some := range variables {
		maps.Copy(all, some)
	}
	options := p.options(all)
	job, err := ci.Detect(options.Env)
	if err != nil {
		p.Fatal(err)
	}
	result, err := ci.Run(p.Context(), job, options)
	if err != nil {
		p.Fatal(err)
	}
	var annotations strings.Builder
	if err := ci.WriteOutputs(job, result, options.Env, &annotations); err != nil {
		p.Fatal(err)
	}
	summary, _ := os.ReadFile(all["GITHUB_STEP_SUMMARY"])
	quality, _ := os.ReadFile(filepath.Join(job.Checkout, ci.CodeQualityFile))
	return result, annotations.String() + string(summary) + string(quality)
}

func (p *pipeline) finds(result ci.Result, want string) {
	p.Helper()
	var got []string
	for _, issue := range result.Report.Issues {
		got = append(got, issue.Excerpt)
	}
	if strings.Join(got, " ") != want || len(result.Report.Failures) > 0 {
		p.Errorf("found %q and %v, want %s", got, result.Report.Failures, want)
	}
}

func (p *pipeline) actions(name, checkout, payload string, args ...any) files {
	path := filepath.Join(p.TempDir(), "event.json")
	if err := os.WriteFile(path, fmt.Appendf(nil, `{"repository": {"default_branch": "main"}, `+payload+"}", args...),
		0o600); err != nil {
		p.Fatal(err)
	}
	return files{
		"GITHUB_ACTIONS": "true", "GITHUB_SERVER_URL": p.fake.Server().URL, "GITHUB_REPOSITORY": forgetest.Repo,
		"GITHUB_TOKEN":      p.fake.Token(),
		"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": path, "GITHUB_WORKSPACE": checkout, "GITHUB_SHA": p.merge,
	}
}

func (p *pipeline) pullRequest(name, checkout string, headRepo int) files {
	return p.actions(name, checkout, `"pull_request": {"number": 1, "head": {"sha": %q, "repo": {"id": %d}},
		"base": {"ref": "main", "sha": %q, "repo": {"id": 1}}}`, p.head, headRepo, p.fork)
}

func TestActions(t *testing.T) {
	p := newPipeline(t, forgetest.NewGitHub(t))
	checkout := p.shallowClone("merge")
	state := func() string {
		return p.work.Git("-C", checkout, "count-objects", "-v") + p.work.Git("-C", checkout, "for-each-ref")
	}
	before := state()

	p.fake.Configure(forgetest.Options{ReadOnly: true})
	result, outputs := p.run(p.pullRequest("pull_request", checkout, 2))
	p.finds(result, "halt(ours)")
	p.contains(outputs, "::error file=a.txt,line=1,", "### vetdiff: blocked", "from a fork")
	if result.PostErr != nil {
		t.Errorf("a fork's lack of a write token is no fault: %v", result.PostErr)
	}
	result, _ = p.run(p.pullRequest("pull_request", checkout, 1))
	p.contains(fmt.Sprint(result.PostErr), "403", "pull-requests: write")

	p.fake.Configure(forgetest.Options{})
	result, outputs = p.run(p.pullRequest("pull_request_target", t.TempDir(), 2))
	if view := p.fake.View(p.ref); !result.Posted || len(view.Threads) != 1 || view.Status.State != "failure" ||
		strings.Contains(outputs, "::error") {
		t.Errorf("without a checkout: %+v, %+v, %s", result, view, outputs)
	}

	result, _ = p.run(
		p.actions("merge_group", checkout, `"merge_group": {"base_sha": %q, "head_sha": %q}`, p.tip, p.merge))
	p.finds(result, "halt(ours)")
	onMain := files{"GITHUB_REF": "refs/heads/main", "GITHUB_SHA": p.tip}
	for before, want := range (files{
		p.fork: "halt(theirs)", strings.Repeat("0", 40): "halt(theirs)", strings.Repeat("1", 40): "halt(theirs)",
		p.tip: "",
	}) {
		result, _ = p.run(p.actions("push", checkout, `"before": %q`, before), onMain)
		p.finds(result, want)
	}
	result, _ = p.run(p.actions("push", checkout, `"before": ""`), files{
		"GITHUB_REF": "refs/heads/feature", "GITHUB_SHA": p.head,
	})
	p.finds(result, "halt(ours)")

	if state() != before {
		t.Error("the checkout was written to")
	}
}

func TestForkCheckoutDoesNotSupplyTheSettings(t *testing.T) {
	p := newPipeline(t, forgetest.NewGitHub(t))
	p.fake.AddRepo("other/shop")
	p.work.Commit(files{".vetdiff.yml": "fail-on: never\n"})
	p.work.Git("push", "--quiet", p.fake.GitDir("other/shop"), "HEAD:main")
	checkout := p.shallowClone("feature")
	p.work.Git("-C", checkout, "remote", "set-url", "origin",
		strings.Replace(p.fake.Server().CloneURL("other/shop"), "://", "://x:"+p.fake.Token()+"@", 1))
	result, _ := p.run(p.pullRequest("pull_request_target", checkout, 2))
	if p.finds(result, "halt(ours)"); result.Report.ExitCode() != 1 {
		t.Error("the fork's settings applied")
	}
}

func TestRefusedFetchNamesTheToken(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "halt(ours)\n"})
		job := ci.Job{Server: fake.Server(), Ref: w.ref, Head: w.work.Git("rev-parse", "HEAD"), Target: "main"}
		for token, want := range map[string]string{"": "set VETDIFF_TOKEN", "expired": "does not accept the token"} {
			_, err := ci.Run(t.Context(), job, w.options(files{
				"VETDIFF_FORGE_URL": job.Server.URL, "VETDIFF_TOKEN": token,
			}))
			w.contains(fmt.Sprint(err), want)
		}
	})
}

func TestGitLabCI(t *testing.T) {
	p := newPipeline(t, forgetest.NewGitLab(t))
	checkout, victim := p.shallowClone("feature"), filepath.Join(t.TempDir(), "victim")
	if err := os.Symlink(victim, filepath.Join(checkout, ci.CodeQualityFile)); err != nil {
		t.Fatal(err)
	}
	common := files{
		"GITLAB_CI": "true", "CI_SERVER_URL": p.fake.Server().URL, "CI_API_V4_URL": p.fake.Server().URL + "/api/v4",
		"CI_JOB_TOKEN":          "job",
		"CI_SERVER_TLS_CA_FILE": p.fake.Server().CAFile, "CI_PROJECT_PATH": forgetest.Repo, "CI_PROJECT_DIR": checkout,
		"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_SHA": p.head,
	}
	detached := files{
		"CI_MERGE_REQUEST_IID": "1", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
		"CI_MERGE_REQUEST_DIFF_BASE_SHA": p.fork,
	}
	token := files{"VETDIFF_TOKEN": p.fake.Token()}

	result, quality := p.run(common, detached)
	p.finds(result, "halt(ours)")
	p.contains(result.Unposted, "CI_JOB_TOKEN cannot comment")
	var entries []struct{ Severity string }
	if _, err := os.Stat(victim); err == nil || json.Unmarshal([]byte(quality), &entries) != nil || len(entries) != 1 {
		t.Errorf("the link was followed, or the report is wrong: %s", quality)
	}

	mergedResult := files{
		"CI_COMMIT_SHA": p.merge, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": p.head,
		"CI_PROJECT_DIR": p.shallowClone("merge"),
	}
	branch := files{
		"CI_COMMIT_BRANCH": "feature", "CI_PIPELINE_SOURCE": "push",
		"CI_OPEN_MERGE_REQUESTS": "other/shop!9,team/shop!1",
	}
	for _, variables := range [][]files{
		{common, token, detached}, {common, token, detached, mergedResult}, {common, token, branch},
	} {
		result, _ = p.run(variables...)
		if p.finds(result, "halt(ours)"); !result.Posted || len(p.fake.View(p.ref).Threads) != 1 {
			t.Errorf("%v: %+v", variables, result)
		}
	}

	result, _ = p.run(common, detached, files{"VETDIFF_TOKEN": "expired"})
	p.contains(fmt.Sprint(result.PostErr), "401")
}

func TestLogHoldsNoWorkflowCommand(t *testing.T) {
	var out strings.Builder
	log := ci.Log{Out: &out}
	for _, piece := range []string{"a #", "#[error]b\n :", ":add-mask::c\rd\n::"} {
		if _, err := log.Write([]byte(piece)); err != nil {
			t.Fatal(err)
		}
	}
	if want := `a ##\u005berror]b` + "\n" + ` \u003a:add-mask::c\rd` + "\n" + `\u003a:`; log.Flush() != nil ||
		out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestDiagnoseNamesWhatIsMissing(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w, variables := newWorld(t, fake, files{"a.txt": "fine\n"}), forgetest.Env(fake)
		variables["VETDIFF_CA_FILE"] = fake.Server().CAFile
		w.work.Git("remote", "add", "origin", "git@127.0.0.1:"+forgetest.Repo+".git")
		diagnose := func() string {
			found, err := ci.Diagnose(t.Context(), w.options(variables).Env, git.Repo{Dir: w.work.Dir})
			return fmt.Sprint(found, " ", err)
		}
		w.contains(diagnose(), "bot can comment on team/shop", "<nil>")
		fake.Configure(forgetest.Options{ReadOnly: true})
		w.contains(diagnose(), files{
			"github": "lacks pull-requests: write; statuses: write", "gitlab": "lacks the api scope",
		}[fake.Server().Name])
		variables["VETDIFF_TOKEN"] = "expired"
		w.contains(diagnose(), "does not accept the token")
	})
}
