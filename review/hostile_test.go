package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

func scanOf(t *testing.T, content files) review.Request {
	repo := madeup.NewRepo(t)
	repo.Write(content)
	return requestFor(repo, review.Files{})
}

func TestHugeFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("these are tens of megabytes")
	}
	result := mustRun(t, scanOf(t, files{
		"line.txt":          strings.Repeat("word ", 10_000_000) + token,
		"package-lock.json": strings.Repeat("  \"resolved\": 1,\n", 1_000_000) + token,
	}))
	if wantPlaces(t, result,
		"debug-code line.txt:1", "secret-scan line.txt:1", "debug-code package-lock.json:1",
		"secret-scan package-lock.json:1000001"); result.Issues[1].Column != 50_000_001 {
		t.Errorf("the column is %d", result.Issues[1].Column)
	}
	wantIncomplete(t, mustRun(t, scanOf(t, files{"big.py": strings.Repeat("x = 1\n", 2_000_000) + halt})), "big.py",
		"limit of 8 MB")
}

func TestLimitsAreNamed(t *testing.T) {
	nested := strings.Repeat("[\n", 100_000) + strings.Repeat("]\n", 100_000)
	wantIncomplete(t, mustRun(t, scanOf(t, files{"deep.py": halt + "x = " + nested})), "deep.py", "10000 levels")
	wantIncomplete(t, mustRun(t, scanOf(t, files{"many.py": strings.Repeat(halt, 10_001)})), "many.py",
		"limit of 10000")
}

func aliasBomb() string {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return bomb
}

func TestHostileSettingsAreRefused(t *testing.T) {
	for _, settings := range []string{
		aliasBomb(), "rules: " + strings.Repeat("[", 100_000), strings.Repeat("# padding\n", 200_000),
	} {
		if _, err := review.Run(t.Context(), scanOf(t, files{settingsFile: settings})); err == nil ||
			!strings.Contains(err.Error(), "limit") {
			t.Errorf("%.30q: %v", settings, err)
		}
	}
}

func TestOtherToolsHostileSettingsOnlySilenceTheSorter(t *testing.T) {
	const deep = 100_000
	wantPlaces(t, mustRun(t, scanOf(t, files{
		".golangci.yml": aliasBomb(), "a.go": "package a\n\nimport \"os\"\n",
		"ruff.toml":      "a = " + strings.Repeat("[", deep) + strings.Repeat("]", deep),
		"a.py":           "import sys\nimport os\n" + halt,
		"loop/ruff.toml": "extend = 'ruff.toml'", "loop/a.py": "import os\n",
		"biome.json": strings.Repeat("[", deep), "a.ts": "import a from 'a'\n",
	})), "debug-code a.py:3")
}

func TestOddNames(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows allows no such names")
	}
	names := []string{
		"\x1b[31mred.py", "--output=x.py", ":(top)a.py", "line\nbreak.py", "quote\"tab\t.py", "star*.py", "订单.py",
	}
	change, want := files{}, []string{}
	for _, name := range names {
		change[name], want = halt, append(want, "debug-code "+name+":1")
	}
	repo := branchOf(t, nil, change)
	for _, target := range []review.Target{review.Branch{}, review.Files{}} {
		wantPlaces(t, mustRun(t, requestFor(repo, target)), want...)
	}
	if _, err := review.Run(t.Context(), requestFor(repo, review.Branch{Base: "--output=written"})); err == nil ||
		repo.Git("status", "--porcelain") != "" {
		t.Errorf("a ref that looks like an option: %v", err)
	}
}

func TestNoLinkIsFollowed(t *testing.T) {
	outside, repo := t.TempDir(), branchOf(t, nil)
	madeup.WriteFiles(t, outside, files{"a.py": halt, "settings.yml": "not: valid"})
	for link, target := range map[string]string{"file.py": "a.py", "folder": "", settingsFile: "settings.yml"} {
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(repo.Dir, link)); err != nil {
			t.Skip(err)
		}
	}
	named := requestFor(repo, review.Files{})
	named.Paths = []string{"file.py", "folder"}
	for _, request := range []review.Request{
		requestFor(repo, review.Branch{}), requestFor(repo, review.Files{}), named,
	} {
		fixed, err := review.Fix(t.Context(), request, review.FixOptions{})
		must(t, err)
		if wantPlaces(t, fixed.Left); fixed.Issues > 0 {
			t.Errorf("fixed %v", fixed.Paths)
		}
	}
}

func TestNothingInARepositoryIsRun(t *testing.T) {
	ran := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	repo := branchOf(t, nil, files{
		".gitattributes": "* diff=probe\n",
		"eslint.config.js": "require('fs').writeFileSync('" + ran +
			"', ''); module.exports = [{rules: {'sort-imports': 'error'}}]\n",
		"a.js": "import b from 'b'\nimport a from 'a'\n",
	})
	for _, key := range []string{"diff.probe.textconv", "diff.probe.command", "diff.external"} {
		repo.Git("config", key, "touch "+ran)
	}
	wantPlaces(t, mustRun(t, requestFor(repo, review.Branch{})), "import-sort a.js:2")
	if _, err := os.Stat(ran); err == nil {
		t.Error("something was run")
	}
}
