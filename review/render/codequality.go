package render

import (
	"io"

	"github.com/vetdiff/vetdiff/review/report"
)

// CodeQuality writes GitLab's Code Quality report.
func CodeQuality(w io.Writer, r *report.Report, options Options) error {
	severities := [...]string{report.Note: "info", report.Warning: "minor", report.Error: "critical"}
	entries := []object{}
	for _, issue := range append(Shown(r, options), gapsAsNotes(r)...) {
		entries = append(entries, object{
			"description": problemAndHelp(issue),
			"check_name":  issue.Rule,
			"fingerprint": issue.Fingerprint,
			"severity":    severities[issue.Severity],
			"location": object{
				"path": requiredPath(issue.Path), "lines": object{"begin": issue.Line, "end": issue.EndLine},
			},
		})
	}
	return writeJSON(w, entries)
}
