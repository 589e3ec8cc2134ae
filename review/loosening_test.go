package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/ignorefile"
)

func TestWhatAChangeLoosensIsSaidInWords(t *testing.T) {
	const rule, attributes = ".vetdiff/rules/a.yml", ".gitattributes"
	const lax, strict = "{paths: [a], severity: {security: off}}", "{paths: ['*'], severity: {security: error}}"
	for _, c := range []struct{ path, before, after, want string }{
		{settingsFile, "", "rules: [debug-code, import-sort, security]", "`secret-scan` will no longer run"},
		{settingsFile, "rules: [debug-code]", "rules: [debug-code/print]",
			"of `debug-code`, only `debug-code/print` will run"},
		{settingsFile, "", "fail-on: never", "no issue will block any more"},
		{settingsFile, "fail-on: warning", deleted, "a warning will no longer block"},
		{settingsFile, "", "severity: {Security: off}", "`security` is switched off"},
		{settingsFile, "severity: {security: error}", "severity: {security: note}",
			"`security` is lowered from error to note"},
		{settingsFile, "severity: {import-sort: error}", "", "`import-sort` is no longer set to error"},
		{settingsFile, "exclude: [a]", "exclude: [a, src/]", "`src/` is excluded from all rules but the secret scan"},
		{settingsFile, "", "overrides: [" + lax + "]", "`security` is switched off in `a`"},
		{settingsFile, "overrides: [" + lax + ", " + strict + "]", "overrides: [" + strict + ", " + lax + "]",
			"`overrides` is in another order, so another entry may win"},
		{settingsFile, "allow-suppressions: false", "",
			"a change may suppress its own issues; anyone with write access may dismiss issues by comment"},
		{settingsFile, "dismissals: {approvers: [a], bar-authors: true}", "dismissals: {approvers: [a, b]}",
			"`b` may dismiss issues by comment; authors may dismiss their own secrets and errors by comment"},
		{settingsFile, "", "secrets: {allow: [{paths: ['*']}]}",
			"`secrets.allow` gains an exemption: `{\"paths\":[\"*\"]}`"},
		{settingsFile, "taint: {sources: [a.b]}", "", "`taint.sources` loses or alters `\"a.b\"`"},
		{settingsFile, "{exclude: [a], fail-on: never, severity: {security: off}, secrets: {allow: [{paths: [a]}]}}",
			"{severity: {import-sort: error}, taint: {sources: [a.b]}}", ""},
		{rule, "a", deleted, "the team rules lose `" + rule + "`"},
		{rule, "a", "b", "`" + rule + "` is edited, so the team rules may find less"},
		{attributes, "", "*.c text\nsrc/** linguist-generated",
			"`src/**` is marked as generated, so most rules will pass over it"},
		{attributes, "vendor/** -linguist-vendored", "",
			"`vendor/**` may now count as vendored, so most rules would pass over it"},
		{ignorefile.Name, "", "0123456789abcdef b.py -- for later",
			"the issue `0123456789abcdef` in `b.py` will be ignored: for later"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			result, err := inPipeline(t, files{c.path: c.before}, files{c.path: c.after})
			if must(t, err); strings.Join(result.Loosened, "; ") != c.want {
				t.Errorf("got %q", result.Loosened)
			}
		})
	}
}

func TestASecretInAnExemptionIsMasked(t *testing.T) {
	result, err := inPipeline(t, nil, files{settingsFile: "secrets: {allow: [{words: [" + token + "]}]}"})
	if must(t, err); len(result.Loosened) != 1 || strings.Contains(result.Loosened[0], token[8:]) {
		t.Errorf("got %q", result.Loosened)
	}
}

func TestAnEntryOnTheTargetsTipCountsUnderEveryPolicy(t *testing.T) {
	for _, settings := range []string{"", "allow-suppressions: false"} {
		repo := branchOf(t, files{settingsFile: settings}, files{"a.py": halt})
		request := requestFor(repo, review.Branch{Head: "work"})
		request.SettingsFrom = "main"
		before := mustRun(t, request)
		repo.Git("checkout", "-q", "main")
		repo.Commit("accept it", files{ignorefile.Name: ignorefile.For(before.Issues[0], "agreed").String()})
		result := mustRun(t, request)
		if wantPlaces(t, result); len(result.Suppressed) != 1 || !result.Suppressed[0].OnTarget ||
			before.ForbidsSuppressions != (settings != "") {
			t.Errorf("under %q: %+v", settings, result)
		}
	}
}

func TestASuppressionIsListedOnce(t *testing.T) {
	change := files{
		"a.py": "import os\nfrom flask import request\n\n" +
			"def f():\n    os.system(request.args['a'] + request.form['b'])\n",
	}
	result, err := inPipeline(t, nil, change)
	must(t, err)
	change[ignorefile.Name] = strings.Repeat(ignorefile.For(result.Issues[0], "a drill").String()+"\n", 2)
	if result, err = inPipeline(t, nil, change); err != nil || len(result.Suppressed) != 1 ||
		len(result.Loosened) != 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestTheSummaryPutsIssuesOnlyInFilesThatHaveThem(t *testing.T) {
	result, err := inPipeline(t, nil, files{
		"a.py": halt, "b.py": "x = 1\n", "vendor/c.py": "x = 1\n", "d.png": "\x89PNG\x00\x00\x00\x0d\x01",
	})
	must(t, err)
	if got := fmt.Sprint(result.Summary,
		result.Skipped); got != "1 error in 1 of 4 files[{d.png binary false} {vendor/c.py vendored true}]" {
		t.Errorf("got %s", got)
	}
}
