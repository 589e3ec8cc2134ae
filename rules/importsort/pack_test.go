package importsort_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/importsort"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, importsort.Pack()) }

// project is a configuration, and the statements from which its files are drawn.
type project struct {
	settings madeup.Files
	// file is a name and a text, each with one verb: for a number, and for the statements.
	name, text string
	statements []string
	// sorter is the real tool's check, if the tests can have it.
	sorter []string
}

var pythonStatements = []string{
	"import os", "import os.path", "import sys  # for argv", "import attrs", "import shop.cart", "import step2",
	"import step10", "import Cython",
	"from json import loads, JSONDecoder", "from zope import interface, VERSION", "from shop import order",
	"from . import near", "from ..up import far",
}

var projects = map[string]project{
	"ruff": {
		madeup.Files{"ruff.toml": "lint.select = ['I']\n", "shop/cart.py": ""}, "unit%d.py", "%s\n",
		pythonStatements, []string{"ruff", "check", "--no-cache", "--no-fix"},
	},
	"ruff, mixed forms": {
		madeup.Files{
			"ruff.toml": "lint.select = ['I']\nlint.isort.force-sort-within-sections = true\n", "shop/cart.py": "",
		},
		"unit%d.py", "%s\n",
		pythonStatements, []string{"ruff", "check", "--no-cache", "--no-fix"},
	},
	"isort": {
		madeup.Files{".isort.cfg": "[settings]\nprofile = black\n", "shop/cart.py": ""}, "unit%d.py", "%s\n",
		pythonStatements, []string{"isort", "--check", "."},
	},
	"no sorter": {nil, "unit%d.py", "%s\n\nrun()\n", pythonStatements, nil},
	"gofmt": {
		nil, "unit%d.go", "package a\n\nimport (\n%s\n)\n",
		[]string{
			"\t\"os\"", "\t\"os/exec\"", "\t_ \"embed\"", "\tzz \"bytes\"", "\t\"example.com/B\"",
			"\t\"example.com/a\"",
		},
		[]string{"gofmt", "-l", "."},
	},
	"rust": {
		madeup.Files{"Cargo.toml": "[package]\nedition = '2024'\n"}, "unit%d.rs", "%s\n",
		[]string{
			"use a::B;", "use a::{c, D};", "use a::*;", "use crate::x;", "pub use self::y;", "use a::U8; // small",
			"use a::U16;",
		},
		nil,
	},
	"java": {
		madeup.Files{"pom.xml": "<googleJavaFormat/>"}, "Unit%d.java", "package a;\n\n%s\n\nclass A {}\n",
		[]string{
			"import java.util.*;", "import java.util.List;", "import static a.B.c;", "import org.a.B;",
			"import org.a.b.C;",
		},
		nil,
	},
	"biome": {
		madeup.Files{"biome.json": `{"assist": {"actions": {"source": {"organizeImports": "on"}}}}`}, "unit%d.ts",
		"%s\n",
		[]string{
			`import a from "./a";`, `import "./first.css";`, `import { z } from "zod";`,
			`import type { Y } from "zod";`, `import fs from "node:fs";`,
		},
		nil,
	},
}

func (p project) shuffled() madeup.Files {
	random, files := rand.New(rand.NewPCG(3, 4)), madeup.Files{}
	for name, text := range p.settings {
		files[name] = text
	}
	for i := range 60 {
		lines := slices.Clone(p.statements)
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		files[fmt.Sprintf(p.name, i)] = fmt.Sprintf(p.text, strings.Join(lines[random.IntN(len(lines)-2):], "\n"))
	}
	return files
}

func sortedWords(text string) []string {
	return slices.Sorted(slices.Values(strings.Fields(strings.ReplaceAll(text, ",", " "))))
}

func TestAFixedFileParsesKeepsItsImportsAndSettles(t *testing.T) {
	for name, p := range projects {
		t.Run(name, func(t *testing.T) {
			files := p.shuffled()
			if found := len(ruletest.Scan(t, importsort.Pack(), files)); found < 30 {
				t.Errorf("only %d shuffled files were reported", found)
			}
			fixed := ruletest.Fix(t, importsort.Pack(), files)
			for path, text := range fixed {
				if _, isSetting := p.settings[path]; isSetting {
					continue
				}
				code, err := syntax.Parse(t.Context(), syntax.Detect(path, nil), []byte(text))
				if err != nil || code.HasErrors || !slices.Equal(sortedWords(text), sortedWords(files[path])) {
					t.Errorf("fixing\n%s\ngave\n%s", files[path], text)
				}
			}
			if left := ruletest.Scan(t, importsort.Pack(), fixed); len(left) > 0 {
				t.Errorf("a second fix is needed in\n%s", fixed[left[0].Path])
			}
		})
	}
}

func TestTheRealSorterAcceptsWhatWasFixed(t *testing.T) {
	for name, p := range projects {
		if p.sorter == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), testtool.Require(t, p.sorter[0]), p.sorter[1:]...)
			files := p.shuffled()
			fixed := ruletest.Fix(t, importsort.Pack(), files)
			// A file whose order was right may still lack the blank lines, which are not ours to ask for.
			for path := range files {
				if _, isSetting := p.settings[path]; !isSetting && fixed[path] == files[path] {
					delete(fixed, path)
				}
			}
			if count := len(fixed) - len(p.settings); count < 30 {
				t.Fatalf("only %d files were fixed", count)
			}
			cmd.Dir = t.TempDir()
			madeup.WriteFiles(t, cmd.Dir, fixed)
			if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "unit") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// FuzzAnyProject gives each reader of configuration arbitrary text. Scan fails on a crash.
func FuzzAnyProject(f *testing.F) {
	names := strings.Fields("ruff.toml .isort.cfg .pre-commit-config.yaml .golangci.yml biome.json eslint.config.js " +
		"rustfmt.toml build.gradle .editorconfig a.py a.rs")
	for i, seed := range []string{
		"src = ['*/x']\n[lint.isort]\nsection-order = ['x']\nsections.x = ['a*']", "[settings]\nsections=X\nknown_x=[",
		"repos: [{hooks: [{id: isort, args: [x, -a], files: (}]}]",
		"linters: {enable: [gci]}\nlinters-settings: {gci: {sections: [prefix(, dot]}}",
		`{"assist":{"actions":{"source":{"organizeImports":{"level":"on",` +
			`"options":{"groups":[":BLANK_LINE:",["!"],{"type":1}]}}}}}}`,
		"x = {rules: {'import/order': [2, {groups: [], pathGroups: [{}], 'newlines-between': " +
			"'always'}]}}", "group_imports = 'One'",
		"importOrder '', '|', '#'", "[*]\nij_kotlin_imports_layout=*",
		"from . import (b,\n a)\nimport\n# isort: off", "use ::{b, {}};\nuse {;\nuse a as _;",
	} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := madeup.Files{}
		for _, p := range projects {
			files[fmt.Sprintf(p.name, 0)] = fmt.Sprintf(p.text, strings.Join(p.statements, "\n"))
		}
		files[names[int(which)%len(names)]] = text
		ruletest.Scan(t, importsort.Pack(), ruletest.Fix(t, importsort.Pack(), files))
	})
}

func TestReorderingWhatRunsCodeIsSafeOnlyUnderTheProjectsSorter(t *testing.T) {
	for settings, isSafe := range map[string]bool{
		"": false, "lint.isort.order-by-type = true": false, "lint.select = ['I']": true,
	} {
		issues := ruletest.Scan(t, importsort.Pack(), madeup.Files{
			"ruff.toml": settings, "a.py": "import setup\nimport app\n",
		})
		if len(issues) != 1 || issues[0].Fix.Safe != isSafe {
			t.Errorf("under %q: got %+v", settings, issues)
		}
	}
}

func TestWithNoSorterTheOtherFilesSetTheSeverity(t *testing.T) {
	const sorted, shuffled = "import json\nimport os\nimport sys\n", "import sys\nimport json\nimport os\n"
	for _, c := range []struct {
		others   []string
		settings string
		want     report.Severity
	}{
		{[]string{shuffled, shuffled}, "", report.Warning},
		{[]string{sorted, sorted, sorted, sorted, shuffled}, "", report.Warning},
		{[]string{sorted, sorted, shuffled, shuffled}, "", report.Note},
		{[]string{sorted, sorted, shuffled, shuffled}, "lint.select = ['I']", report.Warning},
	} {
		files := madeup.Files{"a/new.py": shuffled, "ruff.toml": c.settings}
		for i, text := range c.others {
			files[fmt.Sprintf("b/old%d.py", i)] = text
		}
		if got := ruletest.Scan(t, importsort.Pack(), files)[0]; got.Severity != c.want {
			t.Errorf("%+v: got %s", c, got.Severity)
		}
	}
}

func TestRuffsNoqaCoversItsBlock(t *testing.T) {
	ruletest.RunFiles(t, importsort.Pack(), madeup.Files{
		"ruff.toml": "lint.select = ['I']", "a.py": "import sys  # noqa: E402, I001\nimport json\n",
		"b.py": "import sys  # noqa\nimport json\n",
		"c.py": "import sys  # noqa: E402\nimport json  # want: order\n",
	})
}

func TestAScriptWithoutAnExtensionIsJudgedBesideOtherSuchFiles(t *testing.T) {
	files := madeup.Files{"render": "#!/usr/bin/env python3\nimport sys\nimport json\n", "LICENSE": "Free to use.\n"}
	if got := ruletest.Scan(t, importsort.Pack(), files); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}
