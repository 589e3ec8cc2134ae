package render

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/vetdiff/vetdiff/review/report"
)

func everyKindOfIssue() *report.Report {
	at := func(path string, line, column, endColumn int) report.Location {
		return report.Location{Path: path, Line: line, Column: column, EndLine: line, EndColumn: endColumn}
	}
	return &report.Report{
		Summary: "3 errors, 1 warning, 1 note in 3 files", FailOn: report.Error,
		Compared: report.Comparison{Head: strings.Repeat("a", 40)},
		Issues: []report.Issue{
			{Rule: "debug-code/print", Severity: report.Warning, Location: at("a, b:ž.py", 2, 4, 9),
				Message: "100% ##[error]left\n::over", Help: "delete it",
				Excerpt: "ž; print", Fingerprint: "f1", Fix: &report.Fix{
					Safe: true, Edits: []report.Edit{{Line: 2, EndLine: 2}},
				}},
			{Rule: "security/sql", Severity: report.Error, Confidence: report.High, CWE: 89,
				Location: at("db.py", 7, 1, 5), Message: "input reaches a query", Fingerprint: "f2",
				Trace: []report.Step{{Location: at("db.py", 3, 1, 2), Message: "the source"}}},
			{
				Rule: "secret-scan/key", Severity: report.Error, CWE: 798, Secret: true, Location: at("", 3, 1, 9),
				Message: "a key", Fingerprint: "f3", Commit: strings.Repeat("b", 40),
			},
			{
				Rule: "secret-scan/key", Severity: report.Error, CWE: 798, Secret: true, Location: at(".env", 1, 1, 9),
				Message: "a key", Fingerprint: "f4",
			},
			{
				Rule: "debug-code/todo", Severity: report.Note, Location: at("db.py", 1, 1, 2), Message: "only a note",
				Fingerprint: "f5",
			},
		},
		Skipped:    []report.Skipped{{Path: "logo.png", Reason: "binary"}},
		Suppressed: []report.Suppression{{Rule: "security/eval", Path: "e.py", Line: 4, Reason: "ask @all"}},
	}
}

func rendered(t *testing.T, name string, r *report.Report) string {
	t.Helper()
	var out strings.Builder
	format, err := Lookup(name)
	if err != nil || format(&out, r, Options{Version: "1.2.3"}) != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	for name, parts := range map[string][]string{
		"github": {
			"::error title=secret-scan/key::a key (in commit bbbbbbbbbbbb)\n::error file=.env,",
			`::warning file=a%2C b%3Až.py,line=2,endLine=2,col=4,endColumn=9,title=debug-code/print::` +
				`100%25 ##\u005berror]left\n::over; delete it` + "\n",
		},
		"gitlab-codequality": {
			`"check_name":"security/sql","description":"input reaches a query","fingerprint":"f2",` +
				`"location":{"lines":{"begin":7,"end":7},"path":"db.py"},"severity":"critical"`,
		},
		"gitlab-sast": {
			`"vulnerabilities":[{"description":"input reaches a query"`, `"name":"CWE-89"`,
			`"severity":"High","solution":""}]`,
		},
		"gitlab-secrets": {`"commit":{"sha":"bbbb`, `"commit":{"sha":"aaaa`, `"severity":"Critical"`},
		"markdown": {
			"### vetdiff: blocked", "**error** `db.py:7`: input reaches a query", "Suppressions added (1)",
			"ask `@all`", "`logo.png`: binary",
		},
		"rdjsonl": {
			`"range":{"end":{"column":10,"line":2},"start":{"column":5,"line":2}}`,
			`"suggestions":[{"range":{"end":{"column":1,"line":3}`,
		},
		"sarif": {
			`"uri":"a%2C%20b%3A%C5%BE.py"`, `"external/cwe/cwe-089"`, `"threadFlows"`, `"executionSuccessful":true`,
		},
	} {
		got := rendered(t, name, everyKindOfIssue())
		if compact, err := json.Marshal(json.RawMessage(got)); err == nil {
			got = string(compact)
		}
		for _, part := range parts {
			if !strings.Contains(got, part) || strings.Contains(got, "only a note") {
				t.Errorf("%s lacks %s, or shows the note:\n%s", name, part, got)
			}
		}
	}
}

// TestAgainstSchemas needs the published schemas in the folder that VETDIFF_SCHEMAS names.
func TestAgainstSchemas(t *testing.T) {
	folder := os.Getenv("VETDIFF_SCHEMAS")
	if folder == "" {
		t.Skip("VETDIFF_SCHEMAS is not set")
	}
	failed := &report.Report{Failures: []report.Failure{{Message: "stopped"}}, Notices: []string{"a notice"}}
	for name, pattern := range map[string]string{
		"sarif": "sarif-2.1.0*", "gitlab-sast": "gitlab-sast-*", "gitlab-secrets": "gitlab-secret-detection-*",
	} {
		files, _ := filepath.Glob(filepath.Join(folder, pattern))
		if len(files) == 0 {
			t.Fatalf("%s has no %s", folder, pattern)
		}
		schema := jsonschema.NewCompiler().MustCompile(files[0])
		for _, r := range []*report.Report{everyKindOfIssue(), {}, failed} {
			document, err := jsonschema.UnmarshalJSON(strings.NewReader(rendered(t, name, r)))
			if err == nil {
				err = schema.Validate(document)
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestPageKeepsItsLimitAndItsShortLists(t *testing.T) {
	r := everyKindOfIssue()
	r.Issues, r.Skipped = slices.Repeat(r.Issues, 2000), slices.Repeat(r.Skipped, 5000)
	r.Failures = []report.Failure{{Message: strings.Repeat("@", 100_000)}}
	for _, limit := range []int{5000, 65_000} {
		page := Page{Limit: limit}.Markdown(r)
		if len(page) > limit || !strings.Contains(page, "ask `@all`") ||
			!strings.Contains(page, fmt.Sprintf("Files skipped (%d)", len(r.Skipped))) {
			t.Errorf("%d bytes for a limit of %d:\n%.2000s", len(page), limit, page)
		}
	}
}
