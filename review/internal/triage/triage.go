// Package triage applies the settings to the new findings, and makes the masked report.
package triage

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/settings"
	"github.com/vetdiff/vetdiff/review/report"
)

// Issues separates the issues to report from those that were dismissed, at the paths that wants accepts.
// Neither list is nil.
func Issues(
	found []*finding.Finding, under *settings.Settings, wants func(path string) bool,
) (issues []report.Issue, suppressed []report.Suppression) {
	issues, suppressed = []report.Issue{}, []report.Suppression{}
	found = slices.DeleteFunc(slices.Clone(found), func(f *finding.Finding) bool { return under.SeverityOf(f) == 0 })
	slices.SortStableFunc(found, func(a, b *finding.Finding) int {
		return cmp.Or(finding.InReportOrder(a, b), strings.Compare(a.Commit, b.Commit))
	})
	copies := map[string]int{}
	for same := range byPlace(found) {
		f, reason, dismissed := representative(same, under)
		issue := f.Issue
		issue.Severity = under.SeverityOf(f)
		// Dismissed copies and those at other paths count too, so that dismissing one renames no other.
		if copies[f.Fingerprint]++; copies[f.Fingerprint] > 1 {
			issue.Fingerprint = fmt.Sprintf("%s-%d", f.Fingerprint, copies[f.Fingerprint])
		}
		switch {
		case !wants(f.Path):
		case !dismissed:
			issues = append(issues, issue)
		case issue.Severity > report.Note:
			suppressed = append(suppressed, report.Suppression{
				Rule: f.Rule, Path: f.Path, Line: f.Line, Fingerprint: f.Fingerprint, Reason: reason,
				OnTarget: under.DismissedOnTarget(f), Issue: issue,
			})
		}
	}
	return issues, suppressed
}

// byPlace yields the runs of sorted findings that make one issue, such as the flows that reach one sink.
func byPlace(found []*finding.Finding) iter.Seq[[]*finding.Finding] {
	return func(yield func([]*finding.Finding) bool) {
		for len(found) > 0 {
			first, end := found[0], 1
			for end < len(found) && !first.Secret && first.Package == nil &&
				found[end].Rule == first.Rule && found[end].Location == first.Location {
				end++
			}
			if !yield(found[:end]) {
				return
			}
			found = found[end:]
		}
	}
}

// representative is the most severe finding at a place. Dismissing any that is as severe dismisses the place.
func representative(
	same []*finding.Finding, under *settings.Settings,
) (_ *finding.Finding, reason string, dismissed bool) {
	for _, f := range same {
		if reason, dismissed = under.Dismissal(f); dismissed && f.Severity == same[0].Severity {
			return f, reason, true
		}
	}
	return same[0], "", false
}
