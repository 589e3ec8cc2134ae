package settings

import (
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/report"
)

// SeverityOf is a finding's severity under the settings. It is zero where they switch its rule off.
func (s *Settings) SeverityOf(f *finding.Finding) report.Severity {
	return s.Config.SeverityOf(config.Subject{Rule: f.Rule, Path: f.Path, Secret: f.Secret}, f.Severity)
}

// Dismissal returns the reason if a comment or an ignore entry dismisses a finding.
func (s *Settings) Dismissal(f *finding.Finding) (reason string, dismissed bool) {
	// A scan has no change to hold to account, so the comments that are there stand.
	if f.Dismissal != "" && (s.Config.AllowsSuppressions() || s.isScan) {
		return f.Dismissal, true
	}
	reason, dismissed = s.ignored[ignorefile.For(f.Issue, "")]
	return reason, dismissed
}
