package forge

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
)

// judge says what a report means for the threads of earlier runs.
type judge struct {
	report     *report.Report
	issues     map[string]report.Issue
	suppressed map[string]bool
}

func newJudge(r *report.Report) judge {
	j := judge{r, map[string]report.Issue{}, map[string]bool{}}
	for _, issue := range r.Issues {
		j.issues[issue.Fingerprint] = issue
	}
	for _, s := range r.Suppressed {
		j.suppressed[s.Fingerprint] = true
	}
	return j
}

// standing returns what has become of the thread's issue, and its file's present path.
func (j judge) standing(thread Thread) (standing, string) {
	issue, present := j.issues[thread.Fingerprint]
	switch {
	case present && issue.Commit == "":
		return open, issue.Path
	case present:
		return removed, thread.Path
	case j.suppressed[thread.Fingerprint]:
		return dismissed, thread.Path
	case thread.standing.closed() || !j.gone(thread):
		return thread.standing, thread.Path
	case thread.secret:
		return removed, thread.Path
	}
	return fixed, thread.Path
}

// gone reports whether the report's silence about an issue means that the issue is no more.
func (j judge) gone(thread Thread) bool {
	r := j.report
	if report.PackOf(thread.Rule) == report.ModelPack {
		// A model's silence means nothing. Only a change to the code that it quoted does.
		return r.SecondReview != nil && !slices.Contains(r.SecondReview.Standing, thread.Fingerprint)
	}
	file := slices.IndexFunc(r.Files, func(f report.File) bool { return f.Path == thread.Path })
	if file < 0 {
		file = slices.IndexFunc(r.Files, func(f report.File) bool { return f.OldPath == thread.Path })
	}
	if file >= 0 && thread.Path != "" {
		return r.Files[file].Deleted || r.Finished(thread.Rule, r.Files[file].Path)
	}
	// The file has left the change, unless it lives on under a new name.
	renamed := slices.ContainsFunc(r.Files, func(f report.File) bool { return f.OldPath != f.Path && !f.Deleted })
	ran := slices.ContainsFunc(r.Rules, func(rule report.Rule) bool { return rule.ID == thread.Rule })
	return (ran || !renamed) && !slices.ContainsFunc(r.Failures, func(f report.Failure) bool {
		return (f.Path == "" || renamed) && slices.Contains([]string{"", thread.Rule, report.PackOf(thread.Rule)}, f.Rule)
	})
}
