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
			earlier = append(earlier, agent.Earlier{
				Fingerprint: thread.place().String(), Path: thread.Path, Anchor: thread.anchor,
			})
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
	// issues holds the present issue of each thread, by its comment's id.
	issues map[int64]report.Issue
	// duplicates holds the ids of threads that repeat an earlier one.
	duplicates map[int64]bool
}

func newJudge(r *report.Report, threads []Thread) judge {
	j := judge{r, map[string]report.File{}, map[place]bool{}, map[int64]report.Issue{}, duplicatesAmong(threads)}
	for _, file := range r.Files {
		j.files[file.OldPath] = file
	}
	for _, file := range r.Files {
		j.files[file.Path] = file
	}
	for _, s := range r.Suppressed {
		j.suppressed[place{report.Stem(s.Fingerprint), s.Path}] = true
	}
	j.pair(slices.DeleteFunc(slices.Clone(threads), func(t Thread) bool { return j.duplicates[t.ID] }))
	return j
}

// duplicatesAmong finds the open threads that say the same of the same code as an earlier open one.
func duplicatesAmong(threads []Thread) map[int64]bool {
	type subject struct {
		place
		twin report.Twin
	}
	duplicates, seen := map[int64]bool{}, map[subject]bool{}
	for _, thread := range threads {
		if about := (subject{thread.place(), thread.twin}); !thread.standing.closed() {
			duplicates[thread.ID], seen[about] = seen[about], true
		}
	}
	return duplicates
}

// pair gives each thread its issue. Several files, or lines of one file, may hold the same one,
// so the surest pairs go first, and open threads before closed ones.
func (j judge) pair(threads []Thread) {
	// A model may word the same issue anew, so its issues are found by the quoted lines too.
	byCode, byFamily, taken := map[string][]report.Issue{}, map[place][]report.Issue{}, map[string]bool{}
	for _, issue := range j.report.Issues {
		for _, code := range []string{report.Stem(issue.Fingerprint), j.report.SecondReview.AnchorOf(issue)} {
			if code != "" {
				byCode[code] = append(byCode[code], issue)
			}
		}
		if family := (place{issue.Twin.Family, issue.Path}); family.stem != "" && issue.Commit == "" {
			byFamily[family] = append(byFamily[family], issue)
		}
	}
	withCode := func(t Thread) []report.Issue { return slices.Concat(byCode[t.Stem], byCode[t.anchor]) }
	twins := func(t Thread) []report.Issue { return byFamily[place{t.twin.Family, t.Path}] }
	sameStem := func(t Thread, issue report.Issue) bool { return t.Stem == report.Stem(issue.Fingerprint) }
	oneNeighbour := func(t Thread, issue report.Issue) bool {
		return t.twin.Above == issue.Twin.Above || t.twin.Below == issue.Twin.Below
	}
	inFile := func(issue report.Issue, path string) bool { return issue.Path == path && issue.Commit == "" }
	for _, step := range []struct {
		candidates func(Thread) []report.Issue
		belongs    func(Thread, report.Issue) bool
	}{
		// Deleting one of two identical lines hands its fingerprint to the other, so their neighbours decide.
		{twins, func(t Thread, issue report.Issue) bool { return t.twin == issue.Twin && sameStem(t, issue) }},
		{twins, func(t Thread, issue report.Issue) bool { return t.twin == issue.Twin }},
		{twins, func(t Thread, issue report.Issue) bool { return oneNeighbour(t, issue) && sameStem(t, issue) }},
		{twins, oneNeighbour},
		{withCode, func(t Thread, issue report.Issue) bool { return inFile(issue, t.Path) }},
		{withCode, func(t Thread, issue report.Issue) bool { return inFile(issue, j.files[t.Path].Path) }},
		{withCode, func(t Thread, issue report.Issue) bool { return issue.Commit == "" && j.mayHaveMoved(t) }},
		{withCode, func(t Thread, issue report.Issue) bool { return issue.Commit != "" && !j.isSuppressed(t) }},
	} {
		for _, closed := range []bool{false, true} {
			for _, thread := range threads {
				if _, paired := j.issues[thread.ID]; paired || thread.standing.closed() != closed {
					continue
				}
				for _, issue := range step.candidates(thread) {
					if !taken[issue.Fingerprint] && step.belongs(thread, issue) {
						j.issues[thread.ID], taken[issue.Fingerprint] = issue, true
						break
					}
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

// next returns the thread as it should be now.
func (j judge) next(thread Thread) Thread {
	issue, present := j.issues[thread.ID]
	switch {
	case j.duplicates[thread.ID]:
		thread.standing = duplicate
	case present && issue.Commit == "":
		thread.standing, thread.Path, thread.twin = open, issue.Path, issue.Twin
		if issue.Pack() != report.ModelPack {
			thread.Stem, thread.fingerprint = report.Stem(issue.Fingerprint), issue.Fingerprint
		}
	case present:
		thread.standing = removed
	case j.isSuppressed(thread):
		thread.standing = dismissed
	case thread.standing.closed() || !j.gone(thread):
	case thread.secret:
		thread.standing = removed
	default:
		thread.standing = fixed
	}
	return thread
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
		return (f.Path == "" || renamed) && slices.Contains(
			[]string{"", thread.Rule, report.PackOf(thread.Rule)}, f.Rule)
	})
}
