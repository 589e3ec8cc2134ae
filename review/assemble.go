package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
)

// assemble applies the settings to the new issues, and makes the report.
func (r *run) assemble(introduced []*finding) *report.Report {
	r.mu.Lock()
	result := new(r.account)
	r.mu.Unlock()
	result.Version, result.Compared = report.FormatVersion, r.change.Compared
	result.FailOn, result.MaxComments = r.threshold(), r.config.Comments()
	result.Issues, result.Suppressed = r.triage(introduced)
	for _, file := range r.change.Files {
		if r.change.Wants(file.Name()) {
			result.Files = append(result.Files, report.File{Path: file.Name(), OldPath: file.OldPath, Deleted: file.Path == ""})
		}
	}
	result.Rules = r.rules.describe()
	result.Skipped = settled(result.Skipped, func(s report.Skipped) string { return s.Path })
	result.Failures = settled(result.Failures, func(f report.Failure) string { return f.Path + "\x00" + f.Rule + "\x00" + f.Message })
	result.Notices = settled(result.Notices, func(notice string) string { return notice })
	result.Summary = summarise(result, len(r.change.Commits))
	r.maskReport(result)
	return result
}

func (r *run) threshold() report.Severity { return cmp.Or(r.request.FailOn, r.config.Threshold()) }

// severityOf is zero where the settings switch the finding's rule off.
func (r *run) severityOf(f *finding) report.Severity {
	return r.config.SeverityOf(config.Subject{Rule: f.Rule, Path: f.Path, Secret: f.Secret}, f.Severity)
}

// settled puts a list that was filled concurrently in a stable order, without repeats. It is never nil.
func settled[T any](items []T, key func(T) string) []T {
	items = append([]T{}, items...)
	slices.SortStableFunc(items, func(a, b T) int { return strings.Compare(key(a), key(b)) })
	return slices.CompactFunc(items, func(a, b T) bool { return key(a) == key(b) })
}

// triage separates the issues to report from those that were dismissed.
func (r *run) triage(found []*finding) (issues []report.Issue, suppressed []report.Suppression) {
	issues, suppressed = []report.Issue{}, []report.Suppression{}
	slices.SortStableFunc(found, func(a, b *finding) int { return cmp.Or(inReportOrder(a, b), strings.Compare(a.Commit, b.Commit)) })
	copies := map[string]int{}
	// A sink that several flows reach is one issue, of the worst severity among them.
	repeats := func(issue report.Issue) bool {
		last := len(issues) - 1
		return last >= 0 && !issue.Secret && issues[last].Rule == issue.Rule && issues[last].Location == issue.Location
	}
	for _, f := range found {
		issue := f.Issue
		issue.Severity = r.severityOf(f)
		if issue.Severity == 0 || !r.change.Wants(f.Path) {
			continue
		}
		reason, dismissed := r.ignored[ignorefile.For(issue, "")]
		// A scan has no change to hold to account, so the comments that are there stand.
		if f.dismissal != "" && (r.config.AllowsSuppressions() || r.base == nil) {
			reason, dismissed = f.dismissal, true
		}
		switch {
		case !dismissed && !repeats(issue):
			if copies[f.Fingerprint]++; copies[f.Fingerprint] > 1 {
				issue.Fingerprint = fmt.Sprintf("%s-%d", f.Fingerprint, copies[f.Fingerprint])
			}
			issues = append(issues, issue)
		case dismissed && issue.Severity > report.Note:
			suppressed = append(suppressed, report.Suppression{Rule: f.Rule, Path: f.Path, Line: f.Line, Fingerprint: f.Fingerprint, Reason: reason})
		}
	}
	return issues, suppressed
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
	case len(result.Files) == 0 && commits == 0:
		return "nothing to review in " + result.Compared.Description
	}
	return summary
}
