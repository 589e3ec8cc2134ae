package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
)

// commitMessagePath stands for a commit's message in the formats that demand a path.
const commitMessagePath = "COMMIT_MESSAGE"

// object is a JSON object of another program's format.
type object = map[string]any

// Shown returns the issues that people see, worst first. Notes are among them if they block or are asked for.
func Shown(r *report.Report, options Options) []report.Issue {
	shown := slices.DeleteFunc(slices.Clone(r.Issues), func(issue report.Issue) bool {
		return issue.Severity == report.Note && !options.Notes && !r.Blocks(issue)
	})
	weight := func(issue report.Issue) report.Confidence {
		if issue.Secret {
			return issue.Confidence + report.High
		}
		return issue.Confidence
	}
	slices.SortStableFunc(shown, func(a, b report.Issue) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(weight(b), weight(a)))
	})
	return shown
}

// problem is the issue's message, with the commit if the head no longer shows the issue.
func problem(issue report.Issue) string {
	if issue.Commit == "" {
		return issue.Message
	}
	return fmt.Sprintf("%s (in commit %.12s)", issue.Message, issue.Commit)
}

// problemAndHelp serves the formats that have one field for both.
func problemAndHelp(issue report.Issue) string {
	if issue.Help == "" {
		return problem(issue)
	}
	return problem(issue) + "; " + issue.Help
}

func requiredPath(path string) string { return cmp.Or(path, commitMessagePath) }

// WeaknessURL is the page that describes a CWE.
func WeaknessURL(cwe int) string {
	return fmt.Sprintf("https://cwe.mitre.org/data/definitions/%d.html", cwe)
}

// gapsAsNotes is for the formats that have no place for a notice.
func gapsAsNotes(r *report.Report) (notes []report.Issue) {
	for _, gap := range r.Gaps {
		notes = append(notes, report.Issue{
			Rule: "not-checked", Severity: report.Note, Message: gap.Detail,
			Location:    report.Location{Path: gap.Path, Line: 1, Column: 1, EndLine: 1, EndColumn: 1},
			Fingerprint: fmt.Sprintf("%.8x", sha256.Sum256([]byte(gap.Detail))),
		})
	}
	return notes
}
