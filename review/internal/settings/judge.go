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

// MaySuppress reports whether the reviewed tree's own comments and ignore entries count.
// A scan has no change to hold to account, so those that are there stand.
func (s *Settings) MaySuppress() bool { return s.Config.AllowsSuppressions() || s.isScan }

// Dismissal returns the reason if a comment or an ignore entry dismisses a finding.
func (s *Settings) Dismissal(f *finding.Finding) (reason string, dismissed bool) {
	entry := ignorefile.For(f.Issue, "")
	if reason, dismissed = s.ignoredOnTarget[entry]; dismissed {
		return reason, true
	}
	if f.Dismissal != "" && s.MaySuppress() {
		return f.Dismissal, true
	}
	reason, dismissed = s.ignored[entry]
	return reason, dismissed
}

// DismissedOnTarget reports whether the target branch's ignore file dismisses a finding.
func (s *Settings) DismissedOnTarget(f *finding.Finding) bool {
	_, dismissed := s.ignoredOnTarget[ignorefile.For(f.Issue, "")]
	return dismissed
}
