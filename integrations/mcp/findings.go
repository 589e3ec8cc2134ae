package mcp

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
)

// A result stays near 8,000 tokens, which clients pass on whole.
const (
	longListBytes  = 24_000
	shortListBytes = 2_000
)

// findings is a report for a reader that pays for each word.
type findings struct {
	Verdict string `json:"verdict" jsonschema:"pass, blocked, or incomplete if a part of the review failed."`

	Summary     string               `json:"summary"`
	Issues      []issue              `json:"issues" jsonschema:"The worst come first."`
	TotalIssues int                  `json:"total_issues"`
	Truncated   bool                 `json:"truncated" jsonschema:"True if a list was cut short."`
	Failures    []report.Failure     `json:"failures,omitempty"`
	Skipped     []report.Skipped     `json:"skipped,omitempty"`
	Suppressed  []report.Suppression `json:"suppressed,omitempty" jsonschema:"Issues that the change suppresses."`
	Notices     []string             `json:"notices,omitempty"`
}

type issue struct {
	Rule       string `json:"rule"`
	Severity   string `json:"severity" jsonschema:"error, warning or note."`
	Confidence string `json:"confidence"`
	report.Location
	Message     string        `json:"message"`
	Help        string        `json:"help"`
	Excerpt     string        `json:"excerpt"`
	Fingerprint string        `json:"fingerprint"`
	CWE         int           `json:"cwe,omitempty"`
	Commit      string        `json:"commit,omitempty" jsonschema:"Set for a secret that is only in history."`
	Fix         *report.Fix   `json:"fix,omitempty" jsonschema:"An edit replaces whole lines, line to end_line."`
	Trace       []report.Step `json:"trace,omitempty"`
}

// capped also returns the report as far as the findings list it.
func capped(whole *report.Report) (findings, *report.Report) {
	listed := *whole
	listed.Issues = slices.SortedStableFunc(slices.Values(whole.Issues), func(a, b report.Issue) int {
		return int(b.Severity) - int(a.Severity)
	})
	listed.Issues = fitting(listed.Issues, longListBytes)
	listed.Failures, listed.Skipped = fitting(whole.Failures, shortListBytes), fitting(whole.Skipped, shortListBytes)
	listed.Notices = fitting(whole.Notices, shortListBytes)
	listed.Suppressed = fitting(whole.Suppressed, shortListBytes)
	found := findings{
		Verdict: map[int]string{
			report.ExitClean: "pass", report.ExitBlocked: "blocked", report.ExitIncomplete: "incomplete",
		}[whole.ExitCode()],
		Issues: []issue{}, TotalIssues: len(whole.Issues), Failures: listed.Failures, Skipped: listed.Skipped,
		Suppressed: listed.Suppressed, Notices: listed.Notices,
	}
	for _, list := range []struct {
		name       string
		shown, all int
	}{
		{"issues", len(listed.Issues), len(whole.Issues)},
		{"failures", len(listed.Failures), len(whole.Failures)},
		{"skipped files", len(listed.Skipped), len(whole.Skipped)},
		{"notices", len(listed.Notices), len(whole.Notices)},
		{"suppressions", len(listed.Suppressed), len(whole.Suppressed)},
	} {
		if list.shown < list.all {
			listed.Summary += fmt.Sprintf("; only %d of %d %s are listed", list.shown, list.all, list.name)
			found.Truncated = true
		}
	}
	if found.Truncated {
		listed.Summary += "; name fewer paths to see the rest"
	}
	found.Summary = listed.Summary
	for _, i := range listed.Issues {
		found.Issues = append(found.Issues, issue{
			Rule: i.Rule, Severity: i.Severity.String(), Confidence: i.Confidence.String(), Location: i.Location,
			Message: i.Message, Help: i.Help,
			Excerpt: i.Excerpt, Fingerprint: i.Fingerprint, CWE: i.CWE, Commit: i.Commit, Fix: i.Fix, Trace: i.Trace,
		})
	}
	return found, &listed
}

// fitting returns the first items, until their JSON has used up the bytes.
func fitting[T any](items []T, bytes int) []T {
	for i, item := range items {
		if bytes <= 0 {
			return items[:i]
		}
		text, _ := json.Marshal(item)
		bytes -= len(text)
	}
	return items
}
