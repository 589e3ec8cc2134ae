package render_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func TestControlCharactersNeverReachATerminal(t *testing.T) {
	const hostile = "a\x1b[2J\x07\r\u009b\u202e\nforged"
	at := report.Location{Path: hostile, Line: 1, Column: 2, EndLine: 1, EndColumn: 4}
	var out strings.Builder
	err := render.Text(&out, &report.Report{
		Summary: hostile, Notices: []string{hostile},
		Issues: []report.Issue{{
			Rule: "a/b", Severity: report.Error, Location: at, Message: hostile, Help: hostile, Excerpt: hostile,
			Trace: []report.Step{{Location: at, Message: hostile, Excerpt: hostile}},
			Fix:   &report.Fix{Safe: true, Edits: []report.Edit{{Text: hostile}}},
		}},
		Skipped:    []report.Skipped{{Path: hostile, Reason: "binary"}},
		Suppressed: []report.Suppression{{Path: hostile, Reason: hostile}},
		Failures:   []report.Failure{{Path: hostile, Message: hostile}},
	}, render.Options{})
	if text := out.String(); err != nil || strings.ContainsAny(text, "\x1b\x07\r\u009b\u202e") ||
		strings.Contains(text, "\nforged") || !strings.Contains(text, "forged") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestTheMarkerStandsUnderWideCharactersAndTabs(t *testing.T) {
	var out strings.Builder
	err := render.Text(&out, &report.Report{Issues: []report.Issue{{
		Severity: report.Warning, Location: report.Location{Line: 1, Column: 5, EndLine: 1, EndColumn: 8},
		Excerpt: "\t订单=bad()",
	}}}, render.Options{})
	if want := "1 |     订单=bad()\n  |          ^^^\n"; err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
