package custom_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/custom"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, custom.Pack()) }

func TestAnOperatorsRulesApply(t *testing.T) {
	dir := t.TempDir()
	madeup.WriteFiles(t, dir, madeup.Files{
		"a.yml": "rules:\n  - {id: ours, languages: [go], severity: ERROR, message: m, pattern: halt()}\n",
	})
	ruletest.RunFiles(t, custom.Pack(dir), madeup.Files{"a.go": "package a\n\nvar b = halt() // want: ours\n"})
}

func TestTheManualsExamplesPass(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join("..", "..", "docs", "team-rules.md"))
	if err != nil {
		t.Fatal(err)
	}
	dir, files := t.TempDir(), madeup.Files{}
	for _, block := range regexp.MustCompile("(?s)(?:#|//) \\.vetdiff/rules/(\\S+)\n(.*?)```").FindAllStringSubmatch(
		string(manual), -1) {
		files[block[1]] = block[2]
	}
	madeup.WriteFiles(t, dir, files)
	outcomes, err := custom.TestRules(t.Context(), dir)
	if err != nil || len(outcomes) == 0 {
		t.Fatalf("got %d rules, %v", len(outcomes), err)
	}
	for _, outcome := range outcomes {
		if outcome.Marks == 0 || len(outcome.Problems) > 0 {
			t.Errorf("%+v", outcome)
		}
	}
}
