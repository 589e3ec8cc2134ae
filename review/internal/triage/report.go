package triage

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/settings"
	"github.com/vetdiff/vetdiff/review/report"
)

// Outcome is what the stages of a review leave.
type Outcome struct {
	Change   *change.Change
	Settings *settings.Settings
	Ledger   *ledger.Ledger
	FailOn   report.Severity
	// New holds the findings that the change introduced.
	New          []*finding.Finding
	SecondReview *report.SecondReview
}

// Report makes the report, and masks it.
func Report(o Outcome) *report.Report {
	result := &report.Report{
		Version: report.FormatVersion, Compared: o.Change.Compared, FailOn: o.FailOn, SecondReview: o.SecondReview,
		Rules: o.Settings.Rules.Describe(), MaxComments: o.Settings.Config.Comments(),
	}
	result.Issues, result.Suppressed = Issues(o.New, o.Settings, o.Change.Wants)
	for _, file := range o.Change.Files {
		if o.Change.Wants(file.Name()) {
			result.Files = append(result.Files, report.File{Path: file.Name(), OldPath: file.OldPath, Deleted: file.Path == ""})
		}
	}
	o.Ledger.CopyInto(result)
	result.Summary = summarise(result, len(o.Change.Commits))
	Mask(o.Settings.Masker, result)
	return result
}

func summarise(result *report.Report, commits int) string {
	counts := map[report.Severity]int{}
	for _, issue := range result.Issues {
		counts[issue.Severity]++
	}
	var parts []string
	for _, severity := range []report.Severity{report.Error, report.Warning, report.Note} {
		if counts[severity] > 0 {
			parts = append(parts, report.Counted(counts[severity], severity.String()))
		}
	}
	scope := report.Counted(len(result.Files), "file")
	if len(result.Files) == 0 && commits > 0 {
		scope = report.Counted(commits, "commit")
	}
	summary := cmp.Or(strings.Join(parts, ", "), "no issues") + " in " + scope
	switch {
	case len(result.Failures) > 0:
		return "incomplete: " + report.Counted(len(result.Failures), "failure") + "; so far " + summary
	case len(result.Files)+commits+len(result.Issues) == 0:
		return "nothing to review in " + result.Compared.Description
	}
	return summary
}
