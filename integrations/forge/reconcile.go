package forge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// maxSummaryBytes is below GitHub's 65,536 characters, the smallest limit of the forges.
const maxSummaryBytes = 65_000

// Situation is all that a plan depends on.
type Situation struct {
	Server   Server
	Request  PullRequest
	Report   *report.Report
	Comments []Comment
	// Diff may be nil at first, because most reruns need none.
	Diff *Diff
	// Sent holds the fingerprints of this run's reviews that got a definite answer.
	// One that has no thread was turned down or dropped, and is left to the summary.
	Sent []string
}

// Plan is the writes that bring a request in line with a report.
type Plan struct {
	// NeedsDiff says that there may be threads to open: reconcile again with the diff.
	NeedsDiff bool
	Threads   []NewThread
	Updates   []Update
	// Summary is nil if there is nothing to write. Its comment has no ID if it is new.
	// It links to the threads, so it is final only when Threads is empty.
	Summary *Update
}

// Update is a change to one of our comments.
type Update struct {
	Comment Comment
	Body    string
	// Resolved is what the thread should be, as far as the forge allows.
	Resolved bool
}

// Reconcile plans one thread for each issue, and one summary.
func Reconcile(s Situation) Plan {
	var plan Plan
	last, summarised := findSummary(s.Comments)
	if last.head != s.Request.Head {
		last.refused = nil
	}

	earlier := Threads(s.Comments)
	threads, judge := map[string]Thread{}, newJudge(s.Report, earlier)
	for _, thread := range earlier {
		if issue, present := judge.issues[thread.place()]; present {
			threads[issue.Fingerprint] = thread
		}
		if now, path := judge.standing(thread); now != thread.standing || path != thread.Path {
			// Only a thread that we closed is ours to open again.
			keptResolved := thread.ResolvedByOthers || thread.Resolved && !thread.standing.closed()
			plan.Updates = append(plan.Updates, Update{thread.Comment, thread.restated(now, path), now.closed() || keptResolved})
		}
	}

	refused := slices.DeleteFunc(slices.Concat(s.Sent, last.refused), func(fingerprint string) bool { return threads[fingerprint].ID != 0 })
	shown := render.Shown(s.Report, render.Options{})
	var waiting []report.Issue
	room := s.Report.MaxComments
	for _, issue := range shown {
		if _, has := threads[issue.Fingerprint]; has || slices.Contains(refused, issue.Fingerprint) {
			room--
		} else if issue.Commit == "" {
			waiting = append(waiting, issue)
		}
	}
	plan.NeedsDiff = s.Diff == nil && room > 0 && len(waiting) > 0
	for _, issue := range waiting {
		if s.Diff == nil || len(plan.Threads) >= room {
			break
		}
		if thread, ok := s.newThread(issue); ok {
			plan.Threads = append(plan.Threads, thread)
		}
	}

	if summarised || len(earlier) > 0 || len(shown) > 0 || needsSaying(s.Report) {
		body := s.summary(threads, summary{head: s.Request.Head, refused: refused, addition: last.addition})
		if !sameText(body, last.Body) {
			plan.Summary = &Update{Comment: last.Comment, Body: body}
		}
	}
	return plan
}

// needsSaying reports whether a report without issues is still worth a comment.
func needsSaying(r *report.Report) bool {
	return len(r.Suppressed)+len(r.Failures)+len(r.Notices) > 0 || r.SecondReview != nil && r.SecondReview.Incomplete != ""
}

func (s Situation) summary(threads map[string]Thread, next summary) string {
	end := "\n" + next.marker() + next.addition
	page := render.Page{Limit: maxSummaryBytes - len(end), Link: func(issue report.Issue) (string, bool) {
		if thread, has := threads[issue.Fingerprint]; has {
			return thread.URL, true
		}
		if issue.Path == "" {
			return "", false
		}
		return s.Server.LineURL(s.Request.Repo, cmp.Or(issue.Commit, s.Request.Head), issue.Path, issue.Line), false
	}}
	return page.Markdown(s.Report) + end
}

// sameText ignores what forges change when they store a comment.
func sameText(a, b string) bool {
	return slices.Equal(strings.Fields(a), strings.Fields(b))
}
