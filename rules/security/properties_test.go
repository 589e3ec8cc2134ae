package security_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security"
	"github.com/vetdiff/vetdiff/rules/security/flow"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// projects returns the files of each archive whose name fits a pattern.
func projects(t testing.TB, pattern string) map[string]madeup.Files {
	names, _ := filepath.Glob(filepath.Join("testdata", pattern+".txtar"))
	if len(names) == 0 {
		t.Fatalf("no archive is called %s", pattern)
	}
	all := map[string]madeup.Files{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := madeup.Files{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		all[strings.TrimSuffix(filepath.Base(name), ".txtar")] = files
	}
	return all
}

func eachProject(t *testing.T, pattern string, test func(*testing.T, madeup.Files)) {
	for name, files := range projects(t, pattern) {
		t.Run(name, func(t *testing.T) { test(t, files) })
	}
}

// checkRewritten rewrites each file of some archives. The marks move with their lines, and must still hold.
func checkRewritten(t *testing.T, pattern string, rewrite func(random *rand.Rand, name, text string) string) {
	changedAny := false
	eachProject(t, pattern, func(t *testing.T, files madeup.Files) {
		rewritten := madeup.Files{}
		for name, text := range files {
			rewritten[name] = rewrite(seeded(), strings.TrimSuffix(name, ".base"), text)
		}
		if !maps.Equal(files, rewritten) {
			changedAny = true
			ruletest.RunFiles(t, security.Pack(), rewritten)
		}
	})
	if !changedAny {
		t.Fatal("the rewrite changed no file")
	}
}

func TestCommentsChangeNothing(t *testing.T) {
	markers := map[string]string{
		".py": "#", ".rb": "#", ".js": "//", ".ts": "//", ".go": "//", ".java": "//", ".kt": "//", ".cs": "//",
		".php": "//", ".rs": "//",
	}
	remarks := []string{
		"Fetch the document.", "This is escaped, sanitized and safe.", "Only for development and tests.",
		"The password, the token and the secret.", "request.args, req.query and params come in here.",
		"Serves text/html from a flask, express or django route.", "Needs login_required and an admin.",
	}
	checkRewritten(t, "*", func(random *rand.Rand, name, text string) string {
		marker, isCode := markers[path.Ext(name)]
		var commented strings.Builder
		for line := range strings.Lines(text) {
			// A line that ends in a mark is outside any string, so a comment may follow it.
			if commented.WriteString(line); isCode && strings.Contains(line, marker+" want:") {
				fmt.Fprintln(&commented, marker, remarks[random.IntN(len(remarks))])
			}
		}
		return commented.String()
	})
}

func TestRenamingVariablesChangesNothing(t *testing.T) {
	variable := regexp.MustCompile(`\b(wanted|text|given|depth|action|target)\b`)
	checkRewritten(t, "*-calls", func(random *rand.Rand, _, text string) string {
		suffix := fmt.Sprint(random.IntN(1000))
		return variable.ReplaceAllStringFunc(text, func(name string) string { return "v" + name[1:3] + suffix })
	})
}

func TestReorderingFunctionsChangesNothing(t *testing.T) {
	functions := map[string]*regexp.Regexp{
		".py": regexp.MustCompile(`(?m)^(@.*\n)*(async )?def .*:.*\n(\n*    .*\n)+`),
		".rb": regexp.MustCompile(`(?m)^    def .*\n(      .*\n)+    end\n`),
	}
	topLevel := regexp.MustCompile(`(?m)^(func|fun|pub fn|(export )?(async )?function) .*\{\n([ \t].*\n|\n)+\}\n`)
	method := regexp.MustCompile(`(?m)^    public static .*\{\n(        .*\n)+    \}\n`)
	for _, extension := range []string{".go", ".kt", ".rs", ".js", ".ts"} {
		functions[extension] = topLevel
	}
	for _, extension := range []string{".java", ".cs", ".php"} {
		functions[extension] = method
	}
	checkRewritten(t, "*", func(random *rand.Rand, name, text string) string {
		function := functions[path.Ext(name)]
		if function == nil {
			return text
		}
		all := function.FindAllString(text, -1)
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		return function.ReplaceAllStringFunc(text, func(string) (next string) {
			next, all = all[0], all[1:]
			return next
		})
	})
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eachProject(t, "*", func(t *testing.T, files madeup.Files) {
		scanOn := func(cores int) (described []string) {
			runtime.GOMAXPROCS(cores)
			for _, issue := range ruletest.Scan(t, security.Pack(), files) {
				described = append(described, fmt.Sprint(flowOf(issue), issue.Message, issue.Fingerprint, issue.Trace))
			}
			return described
		}
		checkSame(t, scanOn(2), scanOn(1))
	})
}

// sanitiser matches the one line of a *-calls archive that makes a helper's argument harmless.
var sanitiser = regexp.MustCompile(`(?m)^\s+(let )?\$?text = .*(basename|Base|getName|GetFileName|file_name)\(.*$`)

func withoutSanitiser(files madeup.Files) madeup.Files {
	changed := madeup.Files{}
	for name, text := range files {
		changed[name] = sanitiser.ReplaceAllString(text, "")
	}
	return changed
}

func TestALostSanitiserIsFoundFromUnchangedCallers(t *testing.T) {
	eachProject(t, "*-calls", func(t *testing.T, safe madeup.Files) {
		unsafe := withoutSanitiser(safe)
		if found := checkReviewAgainstScans(t, safe, unsafe); len(found) != 1 {
			t.Errorf("got %q, want one flow", found)
		}
		checkSame(t, flowsOf(ruletest.Review(t, security.Pack(), unsafe, safe)), nil)
	})
}

func TestPaddingAChangeChangesNothing(t *testing.T) {
	safe := madeup.Files{}
	for _, files := range projects(t, "*-calls") {
		maps.Copy(safe, files)
	}
	unsafe := withoutSanitiser(safe)
	padded := maps.Clone(unsafe)
	for i := range 210 {
		padded[fmt.Sprintf("a/pad%d.py", i)] = fmt.Sprintf("from flask import request\nsize = len(request.data) + %d\n",
			i)
	}
	want := flowsOf(ruletest.Review(t, security.Pack(), safe, unsafe))
	if len(want) != len(projects(t, "*-calls")) {
		t.Fatalf("got %q, want a flow for each language", want)
	}
	checkSame(t, flowsOf(ruletest.Review(t, security.Pack(), safe, padded)), want)
}

// Each change adds one statement, which may be a source, a call on the way, a store or a sink.
func TestAReviewIsTheDifferenceOfTwoScans(t *testing.T) {
	const changesPerProject = 6
	statement := regexp.MustCompile(`^\s+[^\s@\[].*\b(wanted|text|target|sticker)\b.*[^{:\s]\n`)
	opensBlock := regexp.MustCompile(`^\s+(def|if|else|fun|fn|override|abstract|public|private|protected)\b`)
	eachProject(t, "*-calls", func(t *testing.T, head madeup.Files) {
		var bases []madeup.Files
		for _, name := range slices.Sorted(maps.Keys(head)) {
			lines := slices.Collect(strings.Lines(head[name]))
			for i, line := range lines {
				if statement.MatchString(line) && !opensBlock.MatchString(line) {
					// The line stays as a blank one, so that both sides number their lines alike.
					base := maps.Clone(head)
					base[name] = strings.Join(lines[:i], "") + "\n" + strings.Join(lines[i+1:], "")
					bases = append(bases, base)
				}
			}
		}
		seeded().Shuffle(len(bases), func(i, j int) { bases[i], bases[j] = bases[j], bases[i] })
		found := 0
		for _, base := range bases[:min(len(bases), changesPerProject)] {
			added := checkReviewAgainstScans(t, base, head)
			found += len(added)
			// With a costly edit beside it, the review scans the language in place of going up to the callers.
			base, head := maps.Clone(base), maps.Clone(head)
			maps.Copy(base, deepChains(head, "before"))
			maps.Copy(head, deepChains(head, "after"))
			checkSame(t, flowsOf(ruletest.Review(t, security.Pack(), base, head)), added)
		}
		if found == 0 {
			t.Error("no change added a flow")
		}
	})
}

func TestANameThatOldCodeAlreadyUsesMayGetItsMeaningLater(t *testing.T) {
	const route = "import {run} from './tools'\napp.get('/', (req, res) => run(req.query.a))\n"
	const tool = "function run(text) { child_process.exec(text) }\n"
	const start = "import child_process from 'child_process'\nexport const version = 1\n"
	const view = "from flask import request\n\ndef view():\n    run(request.args['a'])\n"
	const cleaning = "import {clean} from './tools'\napp.get('/', (req, res) => eval(clean(req.query.a)))\n"
	python := "import os\n\ndef run(text):\n    os.system(text)\n"
	for name, change := range map[string][2]madeup.Files{
		"export":   {{"web/a.js": route, "web/tools.js": start + tool}, {"web/tools.js": start + "export " + tool}},
		"function": {{"web/a.js": route, "web/tools.js": start}, {"web/tools.js": start + "export " + tool}},
		"file":     {{"web/a.js": route}, {"web/tools.js": start + "export " + tool}},
		"result": {
			{"web/a.js": cleaning, "web/tools.js": start},
			{"web/tools.js": start + "export function clean(text) { return text }\n"},
		},
		"wildcard": {{"a.py": "\n" + view, "tools.py": python}, {"a.py": "from tools import *\n" + view}},
	} {
		base, head := change[0], maps.Clone(change[0])
		maps.Copy(head, change[1])
		if added := checkReviewAgainstScans(t, base, head); len(added) != 1 {
			t.Errorf("a new %s added %q, want one flow", name, added)
		}
	}
}

// deepChains returns a file for each of a project's languages, with a comment in the first of a long chain of calls.
func deepChains(project madeup.Files, comment string) madeup.Files {
	const length = 600
	layouts := map[string]struct{ start, function, end string }{
		".py":   {"", "def link%d(a):\n    #%s\n    return link%d(a)\n", ""},
		".js":   {"", "export function link%d(a) { /*%s*/ return link%d(a) }\n", ""},
		".ts":   {"", "export function link%d(a) { /*%s*/ return link%d(a) }\n", ""},
		".go":   {"package chain\n", "func Link%d(a string) string { /*%s*/ return Link%d(a) }\n", ""},
		".java": {"class Chain {\n", "static String link%d(String a) { /*%s*/ return link%d(a); }\n", "}"},
		".cs":   {"class Chain {\n", "static string Link%d(string a) { /*%s*/ return Link%d(a); }\n", "}"},
		".kt":   {"", "fun link%d(a: String): String { /*%s*/ return link%d(a) }\n", ""},
		".php":  {"<?php\n", "function link%d($a) { /*%s*/ return link%d($a); }\n", ""},
		".rb":   {"", "def link%d(a)\n  #%s\n  link%d(a)\nend\n", ""},
		".rs":   {"", "pub fn link%d(a: String) -> String { /*%s*/ link%d(a) }\n", ""},
	}
	chains := madeup.Files{}
	for name := range project {
		if layout, found := layouts[path.Ext(name)]; found {
			text := layout.start + fmt.Sprintf(layout.function, 0, comment, 1)
			for i := 1; i < length; i++ {
				text += fmt.Sprintf(layout.function, i, "", i+1)
			}
			chains["chain/Chain"+path.Ext(name)] = text + layout.end
		}
	}
	return chains
}

// checkReviewAgainstScans returns the flows that a scan of the head has and a scan of the base lacks.
func checkReviewAgainstScans(t *testing.T, base, head madeup.Files) []string {
	t.Helper()
	old := flowsOf(ruletest.Scan(t, security.Pack(), base))
	added := slices.DeleteFunc(flowsOf(ruletest.Scan(t, security.Pack(), head)), func(flow string) bool {
		return slices.Contains(old, flow)
	})
	checkSame(t, flowsOf(ruletest.Review(t, security.Pack(), base, head)), added)
	return added
}

// flowOf names an issue by its sink, since a review may put it on the changed code that leads there.
func flowOf(issue report.Issue) string {
	file, line := issue.Path, issue.Line
	if len(issue.Trace) > 0 {
		sink := issue.Trace[len(issue.Trace)-1]
		file, line = sink.Path, sink.Line
	}
	return fmt.Sprintf("%s:%d: %s %s", file, line, issue.Rule, issue.Severity)
}

func flowsOf(issues []report.Issue) (flows []string) {
	for _, issue := range issues {
		flows = append(flows, flowOf(issue))
	}
	slices.Sort(flows)
	return flows
}

func checkSame(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// A review cuts the search for a function's effects short wherever its allowance ends.
func TestTheSolverCanBeStoppedAtAnyStep(t *testing.T) {
	stopEverywhere := func(pass *rule.ChangePass) error {
		linked, known, random := program.New(pass.Context, pass.Head, pass.Fail), &model.Model{}, seeded()
		for _, file := range pass.Files {
			if linked.Module(file.Path) == nil {
				continue
			}
			for _, function := range linked.Module(file.Path).Functions {
				want, steps, _ := flow.NewSolver(pass.Context, linked, known).Effects(function, flow.MaxSteps)
				for range 20 {
					solver := flow.NewSolver(pass.Context, linked, known)
					// The first 400 steps are the charge for the summary itself.
					_, _, _ = solver.Effects(function, steps-1-random.IntN(max(1, steps-400)))
					if got, _, _ := solver.Effects(function, flow.MaxSteps); !maps.Equal(got, want) {
						return fmt.Errorf("after a stop, %s in %s has the effects %v, want %v", function.Name,
							file.Path, got, want)
					}
				}
			}
		}
		return nil
	}
	probe := &rule.Rule{ID: "probe/stops", Severity: report.Note, CheckChange: stopEverywhere}
	eachProject(t, "*", func(t *testing.T, files madeup.Files) {
		ruletest.Scan(t, rule.Pack{Name: "probe", Open: rule.Fixed(probe)}, files)
	})
}
