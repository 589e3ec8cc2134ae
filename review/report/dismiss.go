package report

import (
	"slices"
	"strings"
)

// Text is something written about a change, such as its description.
type Text struct {
	Masked string
	// Secrets have the text's name as their path.
	Secrets []Issue
}

// Dismissers narrows who may dismiss by a command, among those with write access.
type Dismissers struct {
	// Restricted says that only the Approvers may, of whom there may be none.
	Restricted bool
	Approvers  []string
	// BarAuthors keeps a request's author from dismissing its secrets and errors.
	BarAuthors bool
}

// Include reports whether the account is an approver, or needs to be none.
func (d Dismissers) Include(account string) bool {
	return !d.Restricted ||
		slices.ContainsFunc(d.Approvers, func(name string) bool {
			return strings.EqualFold(strings.TrimPrefix(name, "@"), account)
		})
}

// NeedsAnother reports whether the request's author may not dismiss the issue.
func (d Dismissers) NeedsAnother(issue Issue) bool {
	return d.BarAuthors && (issue.Secret || issue.Severity >= Error)
}

// Dismissal is a person's decision that an issue is no problem. Its reason is already masked.
type Dismissal struct{ Stem, Path, By, Reason string }

// Covers reports whether the dismissal is of that issue.
func (d Dismissal) Covers(issue Issue) bool {
	return d.Stem == Stem(issue.Fingerprint) && d.Path == issue.Path
}

// Dismiss moves the issues that the dismissals cover to Suppressed, which may change the verdict.
func (r *Report) Dismiss(dismissals []Dismissal) {
	byPlace, before := map[[2]string]Dismissal{}, len(r.Issues)
	for _, d := range slices.Backward(dismissals) {
		byPlace[[2]string{d.Stem, d.Path}] = d
	}
	r.Issues = slices.DeleteFunc(r.Issues, func(issue Issue) bool {
		d, dismissed := byPlace[[2]string{Stem(issue.Fingerprint), issue.Path}]
		if dismissed {
			r.Suppressed = append(r.Suppressed, Suppression{
				Rule: issue.Rule, Path: issue.Path, Line: issue.Line, Fingerprint: d.Stem, Reason: d.Reason, By: d.By,
				Issue: issue,
			})
		}
		return dismissed
	})
	if len(r.Issues) < before {
		r.Summarise()
	}
}
