package security_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, security.Pack()) }

func TestBidiControls(t *testing.T) {
	ruletest.RunFiles(t, security.Pack(), madeup.Files{"a.js": "if (admin) { /*\u202e } \u2066if (x)\u2069 \u2066 */ go() } // want: bidi-control error\n" +
		"const a = 'x\u202eabc\u202c' // want: bidi-control warning\nconst b = " +
		"'\u2067\u05e9\u05dc\u05d5\u05dd\u2069'\n"})
}

// What a project calls its own classes, variables and folders must make no difference.
func TestRenamingChangesNothing(t *testing.T) {
	renamer := strings.NewReplacer("Parcel", "Crate", "parcel", "crate", "shop", "depot", "Notes", "Memos", "convert",
		"turn", "wanted", "asked")
	archives, _ := filepath.Glob("testdata/*-idioms.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := madeup.Files{}
		for _, file := range archive.Files {
			files[renamer.Replace(file.Name)] = renamer.Replace(string(file.Data))
		}
		ruletest.RunFiles(t, security.Pack(), files)
	}
}

func TestPastALimitTheReviewFails(t *testing.T) {
	const head, workflow = "from flask import request\n", "on: issues\nrun-name: ${{ github.event.issue.title }}\n"
	var bomb, branches strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&branches, "if a: v%d = 1\n", i)
	}
	for i := range 12 {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for want, files := range map[string]madeup.Files{
		"limit of 8 MB":     {"a.py": head + "a = '" + strings.Repeat("x", 50<<20) + "'\n"},
		"10000 levels deep": {"a.py": head + strings.Repeat("[\n", 100_000) + strings.Repeat("]\n", 100_000)},
		"20000000 steps":    {"a.py": head + branches.String()},
		"aliases expand":    {".github/workflows/a.yml": workflow + "a0: &a0 x\n" + bomb.String()},
	} {
		repo := madeup.NewRepo(t)
		repo.Write(files)
		result, err := review.Run(t.Context(),
			review.Request{Repo: repo.Repo, Target: review.Files{}, Packs: []rule.Pack{security.Pack()}})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Failures) == 0 || !strings.Contains(result.Failures[0].Message, want) {
			t.Errorf("got %+v, want a failure that names %q", result.Failures, want)
		}
	}
}
