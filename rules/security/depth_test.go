package security_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security"
)

// chain is a project in which each file's function calls the next file's.
// In its texts, THIS stands for the file's number and NEXT for the next one's.
type chain struct {
	// link is the text of any file, where BODY is either the call or the sink.
	path, link, call, sink string
	// entry holds the handler that starts the chain.
	entry madeup.Files
}

var chains = map[string]chain{
	"python": {
		"stepTHIS.py", "import stepNEXT\ndef go(text):\n    BODY\n", "stepNEXT.go(text)", "open(text) #",
		madeup.Files{"main.py": "from flask import request\nimport step1\nstep1.go(request.args['a'])\n"},
	},
	"javascript": {
		"stepTHIS.js", "import fs from 'fs';\nimport next from './stepNEXT';\nexport default (text) => {\nBODY\n};\n",
		"next(text);", "fs.readFileSync(text); //",
		madeup.Files{"main.js": "import go from './step1';\napp.get('/', (req, res) => go(req.query.a));\n"},
	},
	"go": {
		"stepTHIS.go", "package main\nimport \"os\"\nfunc stepTHIS(text string) {\nBODY\n}\n",
		"stepNEXT(text)", "os.Remove(text) //",
		madeup.Files{"main.go": "package main\nimport \"net/http\"\n" +
			"func serve(r *http.Request) { step1(r.FormValue(\"a\")) }\n"},
	},
	"java": {
		"StepTHIS.java", "class StepTHIS { static void go(String text) {\nBODY\n} }\n",
		"StepNEXT.go(text);", "new FileInputStream(text); //",
		madeup.Files{"Main.java": "class Main { void serve(@RequestParam String a) { Step1.go(a); } }\n"},
	},
	"kotlin": {
		"StepTHIS.kt", "fun stepTHIS(text: String) {\nBODY\n}\n", "stepNEXT(text)", "FileInputStream(text) //",
		madeup.Files{"Main.kt": "fun serve(@RequestParam a: String) {\nstep1(a)\n}\n"},
	},
	"csharp": {
		"StepTHIS.cs", "class StepTHIS { public static void Go(string text) {\nBODY\n} }\n",
		"StepNEXT.Go(text);", "File.Delete(text); //",
		madeup.Files{"Main.cs": "class Main : Controller { void Serve([FromQuery] string a) { Step1.Go(a); } }\n"},
	},
	"php": {
		"stepTHIS.php", "<?php\nrequire 'stepNEXT.php';\nfunction stepTHIS($text) {\nBODY\n}\n",
		"stepNEXT($text);", "unlink($text); //",
		madeup.Files{"main.php": "<?php\nrequire 'step1.php';\nstep1($_GET['a']);\n"},
	},
	"ruby": {
		"app/services/stepTHIS.rb", "class StepTHIS\ndef self.go(text)\nBODY\nend\nend\n",
		"StepNEXT.go(text)", "File.read(text) #",
		madeup.Files{"app/controllers/a_controller.rb": "class AController < ApplicationController\n" +
			"def show\nStep1.go(params[:a])\nend\nend\n"},
	},
	"rust": {
		"src/stepTHIS.rs", "pub fn go(text: &str) {\nBODY\n}\n",
		"crate::stepNEXT::go(text);", "std::fs::remove_file(text); //",
		madeup.Files{"src/main.rs": "mod step1;\nuse axum::extract::Query;\n" +
			"fn serve(Query(a): Query<String>) { step1::go(&a); }\n"},
	},
}

func (c chain) files(depth int) madeup.Files {
	files := maps.Clone(c.entry)
	for i := 1; i <= depth; i++ {
		body := c.call
		if i == depth {
			body = c.sink + " want: path-traversal error"
		}
		numbers := strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1))
		files[numbers.Replace(c.path)] = numbers.Replace(strings.Replace(c.link, "BODY", body, 1))
	}
	return files
}

func TestInputIsFollowedThroughTwelveFiles(t *testing.T) {
	for language, each := range chains {
		t.Run(language, func(t *testing.T) { ruletest.RunFiles(t, security.Pack(), each.files(12)) })
	}
}

// repeated joins the copies of a text for the numbers from 0, with THIS for each number and NEXT for the next.
func repeated(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(text))
	}
	return all.String()
}

// An analysis that inlined calls, or told all paths or objects apart, would run into its limit of steps on these.
func TestCostlyShapesFinish(t *testing.T) {
	const sink = "open(text)  # want: path-traversal error\n"
	for name, code := range map[string]string{
		"a long chain": repeated(1000, "def fTHIS(text):\n    fNEXT(text)\n") + "def f1000(text):\n    " + sink,
		"calls that double": repeated(60, "def fTHIS(text):\n    fNEXT(text + 'a')\n    fNEXT(text + 'b')\n") +
			"def f60(text):\n    " + sink,
		"mutual recursion": repeated(20, "def fTHIS(text):\n"+repeated(21, "    if chance(): return fTHIS(text)\n")) +
			"def f20(text):\n    " + sink,
		"an object that grows in each call": "def f0(text):\n    g0({'text': text})\n" +
			repeated(40, "def gTHIS(box):\n    gNEXT(box)\n    box['kTHIS'] = box['text']\n    gNEXT(box)\n") +
			"def g40(box):\n    text = box['text']\n    " + sink,
		"an object that nests itself": "def f0(text):\n    wrap(text)\n    " + sink +
			"def wrap(inner):\n    return wrap({'left': inner, 'right': [inner]}) if chance() else inner\n",
		"a big object": "def f0(given):\n    box = {" + repeated(3000, "'kTHIS': given, ") + "}\n" +
			"    text = box['k2999']\n    " + sink,
		"many branches": "def f0(text):\n" + repeated(300, "    if chance(): text = text + 'THIS'\n") + "    " + sink,
	} {
		t.Run(name, func(t *testing.T) {
			code = "from flask import request\n" + code + "def serve():\n    f0(request.args['a'])\n"
			ruletest.RunFiles(t, security.Pack(), madeup.Files{"a.py": code})
		})
	}
}

func scanReport(t *testing.T, files madeup.Files) *report.Report {
	repo := madeup.NewRepo(t)
	repo.Write(files)
	result, err := review.Run(t.Context(),
		review.Request{Repo: repo.Repo, Target: review.Files{}, Packs: []rule.Pack{security.Pack()}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTooManyImplementationsGiveANotice(t *testing.T) {
	const implementation = "class DiskTHIS implements Store {\n" +
		"public void load(String text) { new FileInputStream(text); }\n}\n"
	scanWith := func(implementations int) (issues int, notices string) {
		result := scanReport(t, madeup.Files{
			"Store.java": "interface Store { void load(String text); }\n",
			"Disks.java": repeated(implementations, implementation),
			"Main.java":  "class Main { Store store; void serve(@RequestParam String a) { store.load(a); } }\n",
		})
		return len(result.Issues), fmt.Sprint(result.Notices)
	}
	if issues, notices := scanWith(program.MaxOverrides); issues != program.MaxOverrides ||
		strings.Contains(notices, "load") {
		t.Errorf("at the limit: got %d issues and the notices %s, want an issue in each class", issues, notices)
	}
	if _, notices := scanWith(program.MaxOverrides + 1); !strings.Contains(notices, "implementations: Store.load") {
		t.Errorf("past the limit: got the notices %s, want one that names Store.load", notices)
	}
}

func TestACallOfOneAmongManyFunctionsIsNamedInANotice(t *testing.T) {
	for count, isFollowed := range map[int]bool{program.MaxOverrides: true, program.MaxOverrides + 1: false} {
		var table strings.Builder
		for i := range count {
			fmt.Fprintf(&table, "action%d: text => require('fs').unlinkSync(text),\n", i)
		}
		result := scanReport(t, madeup.Files{"app.js": "const actions = {\n" + table.String() + "}\n" +
			"app.get('/', (req, res) => actions[req.query.action](req.query.text))\n"})
		hasNotice := strings.Contains(fmt.Sprint(result.Notices), "a table of functions in app.js")
		if hasNotice == isFollowed || isFollowed && len(result.Issues) != count {
			t.Errorf("with %d functions: got %d issues and the notices %v", count, len(result.Issues), result.Notices)
		}
	}
}

func TestAPageWithABundledLibraryIsNamedInANotice(t *testing.T) {
	page := "<script>" + repeated(101, "function aTHIS(){};") + "</script>\n"
	if got := fmt.Sprint(scanReport(t, madeup.Files{"a.html": page}).Notices); !strings.HasSuffix(got, ": a.html]") {
		t.Errorf("got the notices %s, want one that names the page", got)
	}
}

func TestAPatternThatIsTooLargeToJudgeIsNamedInANotice(t *testing.T) {
	pattern := "^" + strings.Repeat("[bc]", 100) + "(a+)+$"
	result := scanReport(t, madeup.Files{
		"a.js": "const name = /" + pattern + "/\n",
		"a.go": "package a\nimport \"regexp\"\nvar name = regexp.MustCompile(`" + pattern + "`)\n",
	})
	if got := fmt.Sprint(result.Notices); !strings.HasSuffix(got, "backtracking: a.js]") {
		t.Errorf("got the notices %s, want one that names only a.js", got)
	}
}

func TestALongChainOfAliasesIsFollowedOrNamedInANotice(t *testing.T) {
	for length, isFollowed := range map[int]bool{500: true, 1500: false} {
		result := scanReport(t, madeup.Files{"a.py": "import os\nfrom flask import request\n" +
			"class Name0:\n    def run(self, a):\n        os.system(a)\n" + repeated(length, "NameNEXT = NameTHIS\n") +
			fmt.Sprintf("class Heir(Name%d):\n    pass\n", length) +
			"def view():\n    Heir().run(request.args['a'])\n"})
		hasNotice := strings.Contains(fmt.Sprint(result.Notices), "aliases were not resolved: a.py")
		if isFound := result.ExitCode() == 1; isFound != isFollowed || hasNotice == isFollowed {
			t.Errorf("with %d aliases: got exit code %d and notices %v", length, result.ExitCode(), result.Notices)
		}
	}
}

func TestAValueOfVeryManyNamesIsNamedInANotice(t *testing.T) {
	result := scanReport(t, madeup.Files{
		"words.py": repeated(300, "wordTHIS = 'a'\n"),
		"a.py":     "import os, words\ndef view():\n    os.system(" + repeated(300, "words.wordTHIS + ") + "'')\n",
	})
	if got := fmt.Sprint(result.Notices); !strings.HasSuffix(got, "was not traced to all of them: a.py]") {
		t.Errorf("got the notices %s, want one that names the file of the sink", got)
	}
}

func TestInputIsFoundHoweverManyOtherValuesStandBesideIt(t *testing.T) {
	const start = "import os\nfrom flask import request\n"
	for name, project := range map[string]madeup.Files{
		"assignments to a field": {"a.py": start + "class Job:\n    def __init__(self, n):\n" +
			repeated(50, "        if n == THIS:\n            self.line = 'ls THIS'\n") +
			"        if n > 50:\n            self.line = request.args['a']\n" +
			"    def run(self):\n        os.system(self.line)\n"},
		"names from another file": {
			"words.py": start + repeated(50, "wordTHIS = 'a'\n") + "last = request.args['a']\n",
			"a.py": start + "import words\ndef view():\n    os.system(" + repeated(50, "words.wordTHIS + ") +
				"words.last)\n",
		},
		"settings that extend others": func() madeup.Files {
			project := madeup.Files{
				"tsconfig.json": `{"extends": "./0"}`, "9.json": `{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`,
				"lib.ts": "import { exec } from 'child_process'\nexport function run(a) { exec(a) }\n",
				"app.ts": "import { run } from '@/lib'\napp.get('/', (req, res) => { run(req.query.a) })\n",
			}
			for i := range 9 {
				project[fmt.Sprint(i, ".json")] = fmt.Sprintf(`{"extends": "./%d"}`, i+1)
			}
			return project
		}(),
	} {
		isFlow := func(issue report.Issue) bool { return strings.HasPrefix(issue.Message, "request input") }
		if got := scanReport(t, project).Issues; !slices.ContainsFunc(got, isFlow) {
			t.Errorf("with many %s: got %v, want a flow of request input", name, got)
		}
	}
}

func TestInputThatIsWrittenManyMembersDeepIsNotLost(t *testing.T) {
	code := "import os\nfrom flask import request\n\ndef view(job):\n" +
		"    job.a.b.c.d.e.f = request.args['a']\n    os.system(job.a.b.c.d.e.f)\n    os.system('ls ' + job.g)\n"
	got := flowsOf(ruletest.Scan(t, security.Pack(), madeup.Files{"a.py": code}))
	if !slices.Contains(got, "a.py:6: security/command-injection error") ||
		slices.Contains(got, "a.py:7: security/command-injection error") {
		t.Errorf("got %q, want an error for line 6 alone", got)
	}
}

func TestAnObjectWithALockIsNeverInputAsAWhole(t *testing.T) {
	const code = `package a

import ("net/http"; "os"; "sync")

type Session struct {
	mu         sync.Mutex
	log, given string
}

func (s *Session) close() { os.Remove(s.log) }
func (s *Session) open()  { os.Open(s.given) }

func serve(r *http.Request) {
	found := any(r.FormValue("id")).(*Session)
	found.close()
	made := &Session{given: r.FormValue("a")}
	made.open()
}
`
	got := flowsOf(ruletest.Scan(t, security.Pack(), madeup.Files{"a.go": code}))
	checkSame(t, got, []string{"a.go:11: security/path-traversal error"})
}

// The views hold more source than a search keeps at once, and the dropped wildcard makes the review look at them all.
func TestAReviewThatLetsGoOfCodeFindsTheSame(t *testing.T) {
	const start = "import os\nfrom flask import request\nfrom lib import clean\n"
	padding := "# " + strings.Repeat("long ", 5000) + "\n"
	base := madeup.Files{
		"lib.py":  "from good import *\n",
		"good.py": "import shlex\ndef clean(a):\n    return shlex.quote(a)\n",
		"bad.py":  "def clean(a):\n    return a\n",
		"old.py":  start + "def view():\n    os.system(request.args['a'])\n",
		"new.py":  start + "def view():\n    os.system('ls ' + clean(request.args['b']))\n",
	}
	for i := range 450 {
		base[fmt.Sprintf("other%d.py", i)] = start + padding + "def view():\n    return len(request.args['c'])\n"
	}
	head := maps.Clone(base)
	head["lib.py"] = "from bad import *\n"
	if added := checkReviewAgainstScans(t, base, head); len(added) != 1 {
		t.Errorf("the change added %q, want one flow", added)
	}
}
