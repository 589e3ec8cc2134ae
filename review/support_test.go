package review_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/debugcode"
	"github.com/vetdiff/vetdiff/rules/importsort"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/security"
)

type files = madeup.Files

// deleted, as a file's content, removes it from the branch.
const deleted = "\x00deleted"

const halt = "breakpoint()\n"

var token = madeup.GitHubToken(1)

func requestFor(repo madeup.Repo, target review.Target) review.Request {
	return review.Request{
		Repo: repo.Repo, Target: target,
		Packs: []rule.Pack{debugcode.Pack(), importsort.Pack(), security.Pack(), secretscan.Pack()},
	}
}

// branchOf commits base to main, and then each further set of files to the branch "work".
func branchOf(t *testing.T, base files, commits ...files) madeup.Repo {
	repo := madeup.NewRepo(t)
	repo.Commit("base", base)
	repo.Git("checkout", "-qb", "work")
	for _, changes := range commits {
		repo.Write(changes)
		for path, content := range changes {
			if content == deleted {
				must(t, os.Remove(filepath.Join(repo.Dir, path)))
			}
		}
		repo.Commit("change", nil)
	}
	return repo
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustRun(t *testing.T, request review.Request) *report.Report {
	t.Helper()
	result, err := review.Run(t.Context(), request)
	must(t, err)
	return result
}

// places lists the issues above notes as "pack path:line".
func places(result *report.Report) (found []string) {
	for _, issue := range result.Issues {
		if issue.Severity > report.Note {
			found = append(found, fmt.Sprintf("%s %s:%d", issue.Pack(), cmp.Or(issue.Path, "message"), issue.Line))
		}
	}
	return found
}

func wantPlaces(t *testing.T, result *report.Report, want ...string) {
	t.Helper()
	if got := places(result); !slices.Equal(got, want) || len(result.Failures) > 0 {
		t.Errorf("got %q and the failures %v, want %q", got, result.Failures, want)
	}
}
