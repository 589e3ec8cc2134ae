package security_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, security.Pack()) }

func TestBidiControls(t *testing.T) {
	const code = "if (admin) { /*\u202e } \u2066if (x)\u2069 \u2066 */ go() } // want: bidi-control error\n" +
		"const a = 'x\u202eabc\u202c' // want: bidi-control warning\n" +
		"const b = '\u2067\u05e9\u05dc\u05d5\u05dd\u2069'\n"
	ruletest.RunFiles(t, security.Pack(), madeup.Files{"a.js": code})
}

// What a project calls its own classes, variables and folders must make no difference.
func TestRenamingChangesNothing(t *testing.T) {
	renamer := strings.NewReplacer("Parcel", "Crate", "parcel", "crate", "shop", "depot", "Notes", "Memos", "convert",
		"turn", "wanted", "asked")
	eachProject(t, "*-application", func(t *testing.T, files madeup.Files) {
		renamed := madeup.Files{}
		for name, text := range files {
			renamed[renamer.Replace(name)] = renamer.Replace(text)
		}
		ruletest.RunFiles(t, security.Pack(), renamed)
	})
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
		result := scanReport(t, files)
		if len(result.Failures) == 0 || !strings.Contains(result.Failures[0].Message, want) {
			t.Errorf("got %+v, want a failure that names %q", result.Failures, want)
		}
	}
}
