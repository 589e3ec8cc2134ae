package forge

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/report"
)

// place identifies an issue across pushes, as long as its file keeps its name.
type place struct{ stem, path string }

func (t Thread) place() place { return place{t.Stem, t.Path} }

func (p place) String() string { return p.stem + " " + p.path }

// Earlier returns the open threads that a model raised, for the second review to say whose code still stands.
func Earlier(comments []Comment) (earlier []agent.Earlier) {
	for _, thread := range Threads(comments) {
		if report.PackOf(thread.Rule) == report.ModelPack && !thread.standing.closed() {
			earlier = append(earlier, agent.Earlier{Fingerprint: thread.place().String(), Path: thread.Path, Anchor: thread.anchor})
		}
	}
	return earlier
}

// judge says what a report means for the threads of earlier runs.
type judge struct {
	report *report.Report
	// files holds the change's files by their old paths, and above those, by their present ones.
	files      map[string]report.File
	suppressed map[place]bool
	// issues holds the present issue of each thread's place.
	issues map[place]report.Issue
}

func newJudge(r *report.Report, threads []Thread) judge {
	j := judge{r, map[string]report.File{}, map[place]bool{}, map[place]report.Issue{}}
	for _, file := range r.Files {
		j.files[file.OldPath] = file
	}
	for _, file := range r.Files {
		j.files[file.Path] = file
	}
	for _, s := range r.Suppressed {
		j.suppressed[place{report.Stem(s.Fingerprint), s.Path}] = true
	}
	j.pair(threads)
	return j
}

// pair gives each thread its issue. Several files may hold the same one, so the surest pairs go first.
func (j judge) pair(threads []Thread) {
	// A model may word the same issue anew, so its issues are found by the quoted lines too.
	byCode, taken := map[string][]report.Issue{}, map[string]bool{}
	for _, issue := range j.report.Issues {
		for _, code := range []string{report.Stem(issue.Fingerprint), j.report.SecondReview.AnchorOf(issue)} {
			if code != "" {
				byCode[code] = append(byCode[code], issue)
			}
		}
	}
	for _, belongs := range []func(Thread, report.Issue) bool{
		func(t Thread, issue report.Issue) bool { return issue.Path == t.Path && issue.Commit == "" },
		func(t Thread, issue report.Issue) bool {
			return issue.Path == j.files[t.Path].Path && issue.Commit == ""
		},
		func(t Thread, issue report.Issue) bool { return issue.Commit == "" && j.mayHaveMoved(t) },
		func(t Thread, issue report.Issue) bool { return issue.Commit != "" && !j.isSuppressed(t) },
	} {
		for _, thread := range threads {
			for _, issue := range slices.Concat(byCode[thread.Stem], byCode[thread.anchor]) {
				if _, paired := j.issues[thread.place()]; !paired && !taken[issue.Fingerprint] && belongs(thread, issue) {
					j.issues[thread.place()], taken[issue.Fingerprint] = issue, true
				}
			}
		}
	}
}

// mayHaveMoved reports whether the same issue in another file can be the thread's.
func (j judge) mayHaveMoved(thread Thread) bool {
	file, changed := j.files[thread.Path]
	return !changed || file.Deleted || !thread.standing.closed() && !j.isSuppressed(thread) && j.gone(thread)
}

func (j judge) isSuppressed(thread Thread) bool {
	return j.suppressed[thread.place()] || j.suppressed[place{thread.Stem, j.files[thread.Path].Path}]
}

// standing returns what has become of the thread's issue, and its file's present path.
func (j judge) standing(thread Thread) (standing, string) {
	issue, present := j.issues[thread.place()]
	switch {
	case present && issue.Commit == "":
		return open, issue.Path
	case present:
		return removed, thread.Path
	case j.isSuppressed(thread):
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
	file, changed := j.files[thread.Path]
	byModel := report.PackOf(thread.Rule) == report.ModelPack
	switch {
	case byModel && r.SecondReview != nil:
		// A model's silence means nothing. Only a change to the code that it quoted does, which may outlive its file.
		return !slices.Contains(r.SecondReview.Standing, thread.place().String())
	case byModel || file.Deleted:
		return file.Deleted
	case changed:
		return r.Finished(thread.Rule, file.Path)
	}
	// The file has left the change, unless it lives on under a new name.
	renamed := slices.ContainsFunc(r.Files, func(f report.File) bool { return f.OldPath != f.Path && !f.Deleted })
	ran := slices.ContainsFunc(r.Rules, func(rule report.Rule) bool { return rule.ID == thread.Rule })
	return (ran || !renamed) && !slices.ContainsFunc(r.Failures, func(f report.Failure) bool {
		return (f.Path == "" || renamed) && slices.Contains([]string{"", thread.Rule, report.PackOf(thread.Rule)}, f.Rule)
	})
}
