package custom_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/custom"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, custom.Pack()) }

func TestAnOperatorsRulesApplyHoweverTheyWereSaved(t *testing.T) {
	const plain = "rules:\n  - {id: ours, languages: [go], severity: ERROR, message: m, pattern: halt()}\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	for _, saved := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), utf16} {
		dir := t.TempDir()
		madeup.WriteFiles(t, dir, madeup.Files{"a.yml": saved})
		ruletest.RunFiles(t, custom.Pack(dir), madeup.Files{"a.go": "package a\n\nvar b = halt() // want: ours\n"})
	}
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
