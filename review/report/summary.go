package report

import (
	"cmp"
	"fmt"
	"strings"
)

// Summarise sets Summary from the rest of the report.
func (r *Report) Summarise() {
	counts := map[Severity]int{}
	for _, issue := range r.Issues {
		counts[issue.Severity]++
	}
	var parts []string
	for _, severity := range []Severity{Error, Warning, Note} {
		if counts[severity] > 0 {
			parts = append(parts, Counted(counts[severity], severity.String()))
		}
	}
	r.Summary = cmp.Or(strings.Join(parts, ", "), "no issues") + r.scope()
	switch {
	case len(r.Failures) > 0:
		r.Summary = "incomplete: " + Counted(len(r.Failures), "failure") + "; so far " + r.Summary
	case len(r.Files)+r.Commits+len(r.Issues) == 0:
		r.Summary = "nothing to review in " + r.Compared.Description
	}
}

// scope says how much was reviewed, in words that do not put issues in files that have none.
func (r *Report) scope() string {
	if len(r.Files) == 0 && r.Commits > 1 && len(r.Issues) > 0 {
		return "; " + Counted(r.Commits, "commit") + " scanned"
	} else if len(r.Files) == 0 && r.Commits > 0 {
		return " in " + Counted(r.Commits, "commit")
	}
	withIssues, affected := map[string]bool{}, 0
	for _, issue := range r.Issues {
		withIssues[issue.Path] = true
	}
	for _, file := range r.Files {
		if withIssues[file.Path] {
			affected++
		}
	}
	files := Counted(len(r.Files), "file")
	switch {
	case affected < len(withIssues):
		// Some are outside the change's files: in a caller, or only in history.
		return "; " + files + " reviewed"
	case affected > 0 && affected < len(r.Files):
		return fmt.Sprintf(" in %d of %s", affected, files)
	}
	return " in " + files
}
