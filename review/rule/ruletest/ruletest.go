// Package ruletest runs a pack on fixtures that mark the issues expected of them.
//
// A comment such as `want: breakpoint` or `want: print warning, breakpoint` expects those rules
// on its own line, with the severity if one is given. Missing and surplus issues both fail.
// A file NAME.fixed beside a fixture is what all fixes, safe or not, must turn it into.
// A file NAME.base is what NAME held before. With one, the fixtures are reviewed as a change, and not scanned.
package ruletest

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

const (
	fixedSuffix = ".fixed"
	baseSuffix  = ".base"
)

var wantComment = regexp.MustCompile(`\bwant: ([a-z][a-z0-9, -]*[a-z0-9])`)

// Run checks each txtar archive in the folder testdata. An archive is a small project: the tree that rules see.
func Run(t *testing.T, pack rule.Pack) {
	t.Helper()
	archives, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if len(archives) == 0 {
		t.Fatal("no fixtures in testdata")
	}
	for _, name := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files := madeup.Files{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			RunFiles(t, pack, files)
		})
	}
}

// RunFiles checks fixtures that a test has made.
func RunFiles(t *testing.T, pack rule.Pack, files madeup.Files) {
	t.Helper()
	fixtures, fixed, before := madeup.Files{}, madeup.Files{}, madeup.Files{}
	for path, content := range files {
		if fixture, isFixed := strings.CutSuffix(path, fixedSuffix); isFixed {
			fixed[fixture] = content
		} else if fixture, isBase := strings.CutSuffix(path, baseSuffix); isBase {
			before[fixture] = content
		} else {
			fixtures[path] = content
		}
	}
	var issues []report.Issue
	if len(before) == 0 {
		issues = Scan(t, pack, fixtures)
	} else {
		base := maps.Clone(fixtures)
		maps.Copy(base, before)
		issues = Review(t, pack, base, fixtures)
	}
	for path, content := range fixtures {
		for index, line := range strings.Split(content, "\n") {
			issues = takeWanted(t, issues, path, index+1, line)
		}
	}
	for _, issue := range issues {
		t.Errorf("%s:%d: unexpected %s %s: %s", issue.Path, issue.Line, issue.Rule, issue.Severity, issue.Message)
	}
	if len(fixed) == 0 {
		return
	}
	for path, got := range Fix(t, pack, fixtures) {
		if want, stated := fixed[path]; stated && got != want {
			t.Errorf("%s was fixed to:\n%s\nwant:\n%s", path, got, want)
		}
	}
}

func takeWanted(t *testing.T, issues []report.Issue, path string, number int, line string) []report.Issue {
	t.Helper()
	match := wantComment.FindStringSubmatch(line)
	if match == nil {
		return issues
	}
	for want := range strings.SplitSeq(match[1], ",") {
		name, severity, _ := strings.Cut(strings.TrimSpace(want), " ")
		i := slices.IndexFunc(issues, func(issue report.Issue) bool {
			return issue.Path == path && issue.Line == number && strings.HasSuffix(issue.Rule, "/"+name) &&
				(severity == "" || severity == issue.Severity.String())
		})
		if i < 0 {
			t.Errorf("%s:%d: missing %s", path, number, want)
		} else {
			issues = slices.Delete(issues, i, i+1)
		}
	}
	return issues
}

func request(t testing.TB, pack rule.Pack, files madeup.Files) review.Request {
	dir := t.TempDir()
	madeup.WriteFiles(t, dir, files)
	outsideAnyRepository := git.Repo{Dir: dir, Env: []string{"GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}}
	return review.Request{Repo: outsideAnyRepository, Target: review.Files{}, Packs: []rule.Pack{pack}}
}

// Scan returns a pack's issues in some files.
func Scan(t testing.TB, pack rule.Pack, files madeup.Files) []report.Issue {
	t.Helper()
	return issuesOf(t, request(t, pack, files))
}

// Review returns a pack's issues in the change from one tree to another. A file that head lacks is deleted.
func Review(t testing.TB, pack rule.Pack, base, head madeup.Files) []report.Issue {
	t.Helper()
	repo := madeup.NewRepo(t)
	repo.Commit("base", base)
	repo.Git("rm", "-rq", "--ignore-unmatch", ".")
	repo.Write(head)
	repo.Git("add", "-A")
	return issuesOf(t, review.Request{Repo: repo.Repo, Target: review.Staged{}, Packs: []rule.Pack{pack}})
}

func issuesOf(t testing.TB, asked review.Request) []report.Issue {
	t.Helper()
	result, err := review.Run(t.Context(), asked)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Failures) > 0 {
		t.Fatalf("the review failed: %+v", result.Failures)
	}
	return result.Issues
}

// Fix returns the files after all of a pack's fixes, safe or not.
func Fix(t testing.TB, pack rule.Pack, files madeup.Files) madeup.Files {
	t.Helper()
	onDisk := request(t, pack, files)
	if _, err := review.Fix(t.Context(), onDisk, review.FixOptions{Unsafe: true}); err != nil {
		t.Fatal(err)
	}
	after := madeup.Files{}
	for path := range files {
		content, err := os.ReadFile(filepath.Join(onDisk.Repo.Dir, path))
		if err != nil {
			t.Fatal(err)
		}
		after[path] = string(content)
	}
	return after
}
