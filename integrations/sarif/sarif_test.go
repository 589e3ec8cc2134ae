package sarif

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func imports(t *testing.T, repo madeup.Repo, log string) (issues []string, err error) {
	dir := t.TempDir()
	madeup.WriteFiles(t, dir, madeup.Files{"log": log})
	result, err := review.Run(t.Context(), review.Request{
		Repo: repo.Repo, Target: review.Branch{},
		Packs: []rule.Pack{Pack(repo.Repo, []string{filepath.Join(dir, "log")})},
	})
	if err != nil {
		return nil, err
	}
	for _, i := range result.Issues {
		issues = append(
			issues, fmt.Sprintf("%s:%d:%d %s %s %s", i.Path, i.Line, i.Column, i.Severity, i.Rule, i.Message))
	}
	for _, failure := range result.Failures {
		err = errors.Join(err, errors.New(failure.Message))
	}
	return issues, err
}

func TestRuffsResultsOnChangedLines(t *testing.T) {
	repo := madeup.NewRepo(t)
	repo.Commit("old", madeup.Files{"my app/é.py": "import os\n"})
	repo.Write(madeup.Files{"my app/é.py": "import os\nimport sys\n"})
	ruff := exec.CommandContext(t.Context(), testtool.Require(t, "ruff"), "check", "--isolated", "--no-cache",
		"--exit-zero", "--select=F401", "--output-format=sarif", repo.Dir)
	log, err := ruff.Output()
	if err != nil {
		t.Fatal(err)
	}
	got, err := imports(t, repo, string(log))
	if want := []string{"my app/é.py:2:8 error sarif/ruff F401: `sys` imported but unused"}; err != nil ||
		!slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWaysToWriteAResult(t *testing.T) {
	repo := madeup.NewRepo(t)
	repo.Commit("start", nil)
	repo.Write(madeup.Files{"a.js": "x\n", "web/a.js": "x\n", "web/lib/b.js": "x\n"})
	at := func(location string) string {
		return `"locations":[{"physicalLocation":{"artifactLocation":` + location + `,"region":{"startLine":1}}}]`
	}
	plain := `"message":{"text":"m"},`
	for result, want := range map[string]string{
		plain + at(`{"uri":"./a.js"}`):                 "a.js:1:1 warning sarif/some m",
		plain + at(`{"uri":"file:///src/web/a.js"}`):   "web/a.js:1:1 warning sarif/some m",
		plain + at(`{"uri":"file:///C:/work/a.js"}`):   "a.js:1:1 warning sarif/some m",
		plain + at(`{"uri":"lib\\b.js"}`):              "web/lib/b.js:1:1 warning sarif/some m",
		plain + at(`{"uri":"a.js","uriBaseId":"WEB"}`): "web/a.js:1:1 warning sarif/some m",
		plain + at(`{"index":0}`):                      "web/a.js:1:1 warning sarif/some m",
		`"ruleIndex":0,"message":{"id":"x","arguments":["y"]},` +
			at(`{"uri":"a.js"}`): "a.js:1:1 error sarif/some R1: bad y",
		plain + at(`{"uri":"other/a.js"}`):                                     "",
		plain + `"suppressions":[{"kind":"inSource"}],` + at(`{"uri":"a.js"}`): "",
		plain + `"kind":"pass",` + at(`{"uri":"a.js"}`):                        "",
		plain + `"ruleIndex":7`:                                                "",
	} {
		got, err := imports(t, repo, "\ufeff"+`{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"Some Linter 3",
			"rules":[{"id":"R1","defaultConfiguration":{"level":"error"},"messageStrings":{"x":{"text":"bad {0}"}}}]}},
			"originalUriBaseIds":{"WEB":{"uri":"web/","uriBaseId":"TOP"},"TOP":{"uri":"file://`+repo.Dir+`/"}},
			"artifacts":[{"location":{"uri":"web/a.js"}}],"results":[{`+result+`}]}]}`)
		if err != nil || strings.Join(got, "\n") != want {
			t.Errorf("%s: got %q, %v", result, got, err)
		}
	}
	for log, words := range map[string]string{
		"": "not SARIF", `{"version":"1.0.0","runs":[]}`: "not SARIF 2.1.0",
		`{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"x"}},` +
			`"invocations":[{"executionSuccessful":false}]}]}`: "x failed",
	} {
		if _, err := imports(t, repo, log); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v", log, err)
		}
	}
}

func TestLogThatCannotBeTrustedIsNeverClean(t *testing.T) {
	repo := madeup.NewRepo(t)
	repo.Commit("start", nil)
	repo.Write(madeup.Files{"web/a.js": "x\n"})
	far := func(path string) string {
		return `,"results":[{"locations":[{"physicalLocation":{"artifactLocation":{"uri":"` + path +
			`"},"region":{"startLine":9}}}]}]`
	}
	for _, c := range []struct{ run, want string }{
		{``, "x did not finish"},
		{`,"results":null`, "x did not finish"},
		{far("web/a.js"), "line 9, past the file's end"},
		{far("a.js"), "<nil>"},
		{`,"results":[]`, "<nil>"},
		{`,"invocations":[{"executionSuccessful":true}]`, "<nil>"},
	} {
		got, err := imports(t, repo, `{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"x"}}`+c.run+`}]}`)
		if len(got) > 0 || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %q, %v", c.run, got, err)
		}
	}
}
