package main

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// Each archive is a project whose errors and warnings 0.1.0 dismissed, with the rule and line as the reason.
// An entry may come to dismiss nothing, if a rule no longer reports that line. But its issue must not come back.
func TestIgnoreFilesOfTheFirstReleaseStillHold(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join("testdata", "released", "*.txtar"))
	if len(archives) == 0 {
		t.Fatal("no fixtures")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			repo := unpackReleased(t, name)
			entries, err := ignorefile.Parse([]byte(repo.Read(ignorefile.Name)))
			if err != nil {
				t.Fatal(err)
			}
			result, err := review.Run(t.Context(), review.Request{
				Repo: repo.Repo, Target: review.Files{}, Packs: builtInPacks(),
			})
			if err != nil || len(result.Failures) > 0 {
				t.Fatal(err, result)
			}
			for _, issue := range result.Issues {
				reason := fmt.Sprintf("%s on line %d", issue.Rule, issue.Line)
				wasDismissed := func(e ignorefile.Entry) bool { return e.Path == issue.Path && e.Reason == reason }
				if issue.Severity > report.Note && slices.ContainsFunc(entries, wasDismissed) {
					t.Errorf("%s: %s is back, as %s", issue.Path, reason, issue.Fingerprint)
				}
			}
			if len(result.Suppressed) < len(entries)*3/4 {
				t.Errorf("only %d of %d entries dismiss anything", len(result.Suppressed), len(entries))
			}
		})
	}
}

func unpackReleased(t *testing.T, name string) madeup.Repo {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	repo, placeholder := madeup.NewRepo(t), regexp.MustCompile(`<<made up: (\w+)>>`)
	for _, file := range archive.Files {
		repo.Write(madeup.Files{file.Name: placeholder.ReplaceAllStringFunc(string(file.Data),
			func(match string) string {
				digest := sha256.Sum256([]byte(placeholder.FindStringSubmatch(match)[1]))
				return fmt.Sprintf("q7%xZk4", digest[:10])
			})})
	}
	return repo
}
