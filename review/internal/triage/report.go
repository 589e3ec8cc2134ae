package triage

import (
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/settings"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/syntax"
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
	// Texts are those of the request.
	Texts map[string]string
}

// Report makes the report, and masks it.
func Report(o Outcome) *report.Report {
	result := &report.Report{
		Version: report.FormatVersion, Compared: o.Change.Compared, FailOn: o.FailOn, SecondReview: o.SecondReview,
		Rules: o.Settings.Rules.Describe(), MaxComments: o.Settings.Config.Comments(),
		Commits: len(o.Change.Commits), ForbidsSuppressions: !o.Settings.MaySuppress(),
		Dismissers: o.Settings.Config.Dismissers(), Texts: readTexts(o),
	}
	result.Compared.Scan = len(o.Change.Parents) == 0
	result.Issues, result.Suppressed = Issues(o.New, o.Settings, o.Change.Wants)
	for _, file := range o.Change.Files {
		if o.Change.Wants(file.Name()) {
			result.Files = append(result.Files,
				report.File{Path: file.Name(), OldPath: file.OldPath, Deleted: file.Path == ""})
		}
	}
	o.Ledger.CopyInto(result)
	for i, skipped := range result.Skipped {
		result.Skipped[i].Source = syntax.Detect(skipped.Path, nil) != ""
	}
	result.Loosened = o.Settings.Loosened(result.Suppressed)
	result.Summarise()
	Mask(o.Settings.Masker, result)
	return result
}
