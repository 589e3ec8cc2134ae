package review_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

const guardedView = `import os
import shlex
from flask import request

def ping():
    host = request.args["host"]
    host = shlex.quote(host)
    os.system("ping " + host)
`

func TestOnlyWhatTheChangeIntroduced(t *testing.T) {
	filler := strings.Repeat("total = total + 1\n", 20)
	openView := strings.Replace(guardedView, "    host = shlex.quote(host)\n", "", 1)
	const pay = "def pay(card):\n    breakpoint()\n    return card\n"
	password := "DB_PASSWORD=" + secrettest.New(5).Random(24) + "\n"
	edited := func(pairs ...string) []files {
		return []files{{"view.py": strings.NewReplacer(pairs...).Replace(openView)}}
	}
	for name, c := range map[string]struct {
		base    files
		commits []files
		want    []string
	}{
		"every pack at once": {nil, []files{
			{
				"app.py": "import sys\nimport os\nfrom flask import request\n\nKEY = '" + token +
					"'\ndef run():\n    breakpoint()\n    os.system(request.args['c'])\n",
			},
		},
			[]string{"import-sort app.py:2", "secret-scan app.py:5", "debug-code app.py:7", "security app.py:8"}},
		"lines added above": {files{"a.py": halt}, []files{{"a.py": filler + halt}}, nil},
		"indented":          {files{"a.py": halt}, []files{{"a.py": "def f():\n    " + halt}}, nil},
		"renamed and edited": {
			files{"a.py": filler + halt}, []files{{"a.py": deleted, "b/c.py": filler + halt + "x = 1\n"}}, nil,
		},
		"moved to another file": {
			files{"a.py": filler + halt, "b.py": "y = 1\n"}, []files{{"a.py": "", "b.py": "y = 1\n" + filler + halt}},
			nil,
		},
		"a function moved": {
			files{"a.py": "x = 1\n" + pay, "b.py": "y = 1\n"}, []files{{"a.py": "x = 1\n", "b.py": "y = 1\n" + pay}},
			nil,
		},
		"an unrelated one deleted": {files{"a.py": filler + halt}, []files{{"a.py": filler, "b.py": pay}},
			[]string{"debug-code b.py:2"}},
		"a dismissed one deleted": {files{"a.py": "def f():\n    breakpoint()  # vetdiff:ignore debug-code\n"},
			[]files{{"a.py": pay}}, []string{"debug-code a.py:2"}},
		"a secret that became an example": {nil, []files{
			{".env": password}, {".env": deleted, ".env.example": password},
		},
			[]string{"secret-scan .env:1"}},
		"a secret that grew more severe": {files{"tests/.env": password}, []files{
			{"tests/.env": deleted, ".env": password},
		},
			[]string{"secret-scan .env:1"}},
		"a header added": {files{"a.py": halt}, []files{{"a.py": "# @generated\n" + halt + pay}},
			[]string{"debug-code a.py:4"}},
		"an attribute added": {files{"a.py": halt}, []files{
			{"a.py": halt + pay, ".gitattributes": "a.py linguist-generated"},
		},
			[]string{"debug-code a.py:3"}},
		"generated before too": {files{"a.py": "# @generated\n"}, []files{{"a.py": "# @generated\n" + pay}}, nil},
		"copied to another file": {
			files{"a.py": halt}, []files{{"b.py": "y = 1\n" + halt}}, []string{"debug-code b.py:2"},
		},
		"a twin above": {
			files{"a.py": filler + halt}, []files{{"a.py": halt + filler + halt}}, []string{"debug-code a.py:1"},
		},
		"a twin below": {
			files{"a.py": halt + filler}, []files{{"a.py": halt + filler + halt}}, []string{"debug-code a.py:22"},
		},
		"line ends changed": {
			files{"a.py": filler + halt}, []files{{"a.py": strings.ReplaceAll(filler+halt, "\n", "\r\n")}}, nil,
		},
		"added, then removed": {nil, []files{{"a.py": halt}, {"a.py": "pass\n"}}, nil},
		"a sanitiser deleted": {files{"view.py": guardedView}, []files{{"view.py": openView}},
			[]string{"security view.py:7"}},
		"a flow's variable renamed": {
			files{"view.py": openView}, edited("host =", "target =", "+ host", "+ target"), nil,
		},
		"a flow reformatted": {
			files{"view.py": openView}, edited(`"`, "'", "system(", "system(\n        ", "+ host)", "+ host,\n    )"),
			nil,
		},
		"a flow from other input": {
			files{"view.py": openView}, edited("args", "form"), []string{"security view.py:7"},
		},
		"a flow to another command": {
			files{"view.py": openView}, edited(`"ping "`, `"rm "`), []string{"security view.py:7"},
		},
		"a semicolon added": {files{"a.js": "debugger\n"}, []files{{"a.js": "debugger;\n"}}, nil},
		"a secret added, then removed": {
			nil, []files{{".env": "T=" + token}, {".env": deleted}}, []string{"secret-scan .env:1"},
		},
		"an old secret moved": {files{"a.txt": token}, []files{{"a.txt": "", "b.txt": "\n" + token}}, nil},
		"imports that were unsorted": {
			files{"a.py": "import sys\nimport os\n"}, []files{{"a.py": "import sys\nimport os\nimport abc\n"}}, nil,
		},
		"an import out of place": {
			files{"a.py": "import os\nimport sys\n"}, []files{{"a.py": "import os\nimport sys\nimport abc\n"}},
			[]string{"import-sort a.py:3"},
		},
		"beside a syntax error": {nil, []files{{"a.py": "def (:\n\n" + halt}}, []string{"debug-code a.py:3"}},
		"by shebang": {
			nil, []files{{"tool": "#!/usr/bin/env python3\n" + halt}}, []string{"debug-code tool:2"},
		},
		"a stray NUL": {
			nil, []files{{"a.js": "// \x00\nconst t = '" + token + "'\n"}}, []string{"secret-scan a.js:2"},
		},
		"vendored, generated and marked binary": {nil, []files{{
			".gitattributes": "*.txt binary\nmade.py linguist-generated\n", "k.txt": token, "made.py": halt,
			"node_modules/x/a.js": "debugger\n",
		}}, []string{"secret-scan k.txt:1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantPlaces(t, mustRun(t, requestFor(branchOf(t, c.base, c.commits...), review.Branch{})), c.want...)
		})
	}
}

func TestNotesAreNewOrOldToo(t *testing.T) {
	const quoting = "    name = shlex.quote(name)\n"
	const old = "import os\nimport shlex\n\ndef old(name):\n    os.system('ls ' + name)\n\ndef safe(name):\n" +
		quoting + "    os.system('rm ' + name)\n"
	for content, want := range map[string]int{
		"# A heading.\n" + old:                                   0,
		strings.Replace(old, quoting, "", 1):                     1,
		old + "\ndef twin(name):\n    os.system('ls ' + name)\n": 1,
	} {
		result := mustRun(
			t, requestFor(branchOf(t, files{"test_a.py": old}, files{"test_a.py": content}), review.Branch{}))
		if wantPlaces(t, result); len(result.Issues) != want {
			t.Errorf("got %+v in\n%s", result.Issues, content)
		}
	}
}

func TestTheMergeBaseCountsAndNotTheTip(t *testing.T) {
	repo := branchOf(t, files{"old.py": halt}, files{"new.py": "x = 1\n"})
	repo.Git("checkout", "-q", "main")
	repo.Commit("mend", files{"old.py": "pass\n"})
	wantPlaces(t, mustRun(t, requestFor(repo, review.Branch{Head: "work"})))
}

func TestUncommittedWork(t *testing.T) {
	repo := branchOf(t, files{".gitignore": "ignored.py\n", "edited.py": "", "staged.py": ""})
	repo.Write(files{"staged.py": halt})
	repo.Git("add", "staged.py")
	repo.Write(files{"staged.py": "pass\n", "edited.py": halt, "untracked.py": halt, "ignored.py": halt})

	wantPlaces(t, mustRun(t, requestFor(repo, review.Branch{})), "debug-code edited.py:1", "debug-code untracked.py:1")
	wantPlaces(t, mustRun(t, requestFor(repo, review.Staged{})), "debug-code staged.py:1")
	wantPlaces(t, mustRun(t, requestFor(repo, review.Branch{Head: "work"})))
}

func TestFingerprintsSurviveShiftsAndRenames(t *testing.T) {
	const code = "def a():\n    breakpoint()\n    breakpoint()\n\ndef b():\n    breakpoint()\n"
	fingerprints := func(target review.Target, path, content string) (all []string) {
		for _, issue := range mustRun(t, requestFor(branchOf(t, nil, files{path: content}), target)).Issues {
			all = append(all, issue.Fingerprint)
		}
		return all
	}
	first := fingerprints(review.Branch{}, "a.py", code)
	if len(first) != 3 || first[0] == first[1] || first[0] == first[2] || first[1] == first[2] {
		t.Fatalf("want three different fingerprints, got %q", first)
	}
	if moved := fingerprints(review.Files{}, "lib/b.py", "import os\n\n"+code); strings.Join(moved,
		" ") != strings.Join(first, " ") {
		t.Errorf("%q became %q", first, moved)
	}
}

func TestOnlyAnIssueThatGrewMoreSevereIsNew(t *testing.T) {
	graded := packOf(func(pass *rule.Pass) error {
		found := rule.Finding{Key: "same"}
		err := found.Severity.UnmarshalText(pass.File.Text)
		pass.Report(found)
		return err
	})
	for step, want := range map[[2]string]int{{"note", "error"}: 1, {"warning", "error"}: 1, {"error", "warning"}: 0} {
		request := requestFor(branchOf(t, files{"a": step[0]}, files{"a": step[1]}), review.Branch{})
		request.Packs = []rule.Pack{graded}
		if got := mustRun(t, request).Issues; len(got) != want {
			t.Errorf("from %s to %s gave %+v", step[0], step[1], got)
		}
	}
}

func TestDismissingASinkBringsUpNothingElseOnIt(t *testing.T) {
	repo := branchOf(t, nil, files{"a": "x", "b": "x"})
	request := requestFor(repo, review.Branch{})
	request.Packs = []rule.Pack{packOf(func(pass *rule.Pass) error {
		pass.Report(rule.Finding{Key: "one flow", Severity: report.Error})
		pass.Report(rule.Finding{Key: "another"})
		return nil
	})}
	before := mustRun(t, request).Issues
	must(t, ignorefile.Append(repo.Dir, ignorefile.For(before[0], "only operators reach it")))
	request.Paths = []string{"a", "b"}
	if after := mustRun(t, request).Issues; len(before) != 2 || len(after) != 1 || after[0].Path != "b" {
		t.Errorf("%+v became %+v", before, after)
	}
}
