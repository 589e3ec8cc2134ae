package settings

import (
	"maps"
	"slices"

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
	if reason, dismissed = entryFor(f, s.ignoredOnTarget); dismissed {
		return reason, true
	}
	if f.Dismissal != "" && s.MaySuppress() {
		return f.Dismissal, true
	}
	return entryFor(f, s.ignored)
}

func entryFor(f *finding.Finding, reasons map[ignorefile.Entry]string) (reason string, found bool) {
	entry := ignorefile.For(f.Issue, "")
	if reason, found = reasons[entry]; !found && f.Elsewhere != "" {
		entry.Path = f.Elsewhere
		reason, found = reasons[entry]
	}
	return reason, found
}

// DismissedOnTarget reports whether the target branch's ignore file dismisses a finding.
func (s *Settings) DismissedOnTarget(f *finding.Finding) bool {
	_, dismissed := entryFor(f, s.ignoredOnTarget)
	return dismissed
}

// Ignored lists the ignore file's entries that count, without their reasons.
func (s *Settings) Ignored() []ignorefile.Entry { return slices.Collect(maps.Keys(s.ignored)) }
