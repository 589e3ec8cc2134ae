package debugcode_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/debugcode"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, debugcode.Pack()) }

func TestConflictMarkers(t *testing.T) {
	conflict := func(want string) string {
		return fmt.Sprintf("%s HEAD %s\na\n%s\nb\n%s tuning\n", strings.Repeat("<", 7), want, strings.Repeat("=", 7), strings.Repeat(">", 7))
	}
	ruletest.RunFiles(t, debugcode.Pack(), madeup.Files{
		"vendor/yarn.lock":    conflict("want: conflict-marker error"),
		"README.md":           "Title\n=======\n" + conflict("want: conflict-marker error") + "```\n" + conflict("want: conflict-marker note") + "```\n",
		"half.py":             "a = 1\n" + strings.Repeat(">", 7) + " tuning want: conflict-marker error\n",
		"reply.txt":           strings.Repeat(">", 7) + " quoted seven times\n",
		"tests/test_parse.py": "TEXT = '''\n" + conflict("want: conflict-marker note") + "'''\n",
	})
}

func TestPrintIsJudgedByWhatWasThereBefore(t *testing.T) {
	const quiet, loud = "def a():\n    return 1\n", "def a():\n    print(1)\n"
	repo := madeup.NewRepo(t)
	repo.Commit("base", madeup.Files{
		"lib/quiet.py": quiet, "lib/loud.py": loud,
		"talk/quiet.py": quiet, "talk/one.py": loud, "talk/two.py": loud,
	})
	const added = "\n\ndef b():\n    print(2)\n"
	repo.Write(madeup.Files{"lib/quiet.py": quiet + added, "lib/loud.py": loud + added, "talk/quiet.py": quiet + added})
	result, err := review.Run(t.Context(), review.Request{Repo: repo.Repo, Target: review.Branch{}, Packs: []rule.Pack{debugcode.Pack()}})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Issues) != 1 || result.Issues[0].Path != "lib/quiet.py" {
		t.Errorf("got %+v, want one issue in lib/quiet.py", result.Issues)
	}
}

func TestDeletingWhatMayBeOutputIsNotSafe(t *testing.T) {
	issues := ruletest.Scan(t, debugcode.Pack(), madeup.Files{"a.php": "<?php\nvar_dump($a);\nvar_export($a);\nprint_r($a);\n"})
	var safe []bool
	for _, issue := range issues {
		safe = append(safe, issue.Fix.Safe)
	}
	if !slices.Equal(safe, []bool{true, false, false}) {
		t.Errorf("got safe fixes %v, want only var_dump's", safe)
	}
}

func TestFixedPythonParsesKeepsItsWorkAndSettles(t *testing.T) {
	statements := []string{"breakpoint()", "pdb.set_trace()", "import ipdb; ipdb.set_trace()", "work()", "x = 1; breakpoint()", "breakpoint(); work()"}
	random := rand.New(rand.NewPCG(1, 2))
	files := madeup.Files{}
	for i := range 150 {
		text := "import pdb\n\n\ndef run(ready):\n"
		for range 1 + random.IntN(3) {
			text += "    if ready:\n"
			for range 1 + random.IntN(3) {
				text += "        " + statements[random.IntN(len(statements))] + "\n"
			}
		}
		files[fmt.Sprintf("unit%d.py", i)] = text
	}
	fixed := ruletest.Fix(t, debugcode.Pack(), files)
	for path, text := range fixed {
		code, err := syntax.Parse(t.Context(), syntax.Python, []byte(text))
		kept := strings.Count(text, "work()") == strings.Count(files[path], "work()") && strings.Count(text, "x = 1") == strings.Count(files[path], "x = 1")
		if err != nil || code.HasErrors || !kept || strings.Contains(text, ":\n    if ready:\n    if") || strings.HasSuffix(text, ":\n") {
			t.Errorf("fixing\n%s\ngave\n%s", files[path], text)
		}
	}
	if left := ruletest.Scan(t, debugcode.Pack(), fixed); len(left) > 0 {
		t.Errorf("a second fix is needed in\n%s", fixed[left[0].Path])
	}
}
