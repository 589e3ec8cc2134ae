package forge

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// Findings is a finished review of a request.
type Findings struct {
	Request PullRequest
	Report  *report.Report
	// ReportOnly says that the verdict stops no merge.
	ReportOnly bool
}

// Situation is all that a plan depends on.
type Situation struct {
	Findings
	Server   Server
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

// Reconcile plans one thread for each issue, or for many warnings of one style rule, and one summary.
func Reconcile(s Situation) Plan {
	var plan Plan
	var last summary
	for i, each := range summaries(s.Comments) {
		if i == 0 {
			last = each
		} else {
			plan.Updates = append(plan.Updates, each.superseded())
		}
	}
	if last.head != s.Request.Head {
		last.refused = nil
	}

	earlier, shown := Threads(s.Comments), render.Shown(s.Report, render.Options{})
	threads := plan.followIssues(s.Report, earlier)
	unthreaded := slices.DeleteFunc(slices.Clone(shown), func(issue report.Issue) bool {
		return threads[issue.Fingerprint].ID != 0 || issue.Commit != ""
	})
	room := s.Report.MaxComments
	for _, issue := range shown {
		if threads[issue.Fingerprint].ID != 0 {
			room--
		}
	}
	room -= plan.followGroups(s, earlier, unthreaded, threads)

	refused := slices.DeleteFunc(slices.Concat(s.Sent, last.refused), func(fingerprint string) bool {
		return threads[fingerprint].ID != 0
	})
	waiting := slices.DeleteFunc(grouped(unthreaded), func(issues []report.Issue) bool {
		if slices.ContainsFunc(issues, func(issue report.Issue) bool {
			return slices.Contains(refused, issue.Fingerprint)
		}) {
			room--
			return true
		}
		return threads[issues[0].Fingerprint].ID != 0
	})
	plan.NeedsDiff = s.Diff == nil && room > 0 && len(waiting) > 0
	for _, issues := range waiting {
		if s.Diff == nil || len(plan.Threads) >= room {
			break
		}
		if thread, ok := s.threadFor(issues); ok {
			plan.Threads = append(plan.Threads, thread)
		}
	}

	if last.ID != 0 || len(earlier) > 0 || len(shown) > 0 || needsSaying(s.Report) {
		if body := s.summaryText(threads, summary{refused: refused, addition: last.addition}); !sameText(body,
			last.Body) {
			plan.Summary = &Update{Comment: last.Comment, Body: body}
		}
	}
	return plan
}

// followIssues updates the threads of single issues, and returns those whose issue is present, by its fingerprint.
func (p *Plan) followIssues(r *report.Report, earlier []Thread) map[string]Thread {
	earlier = slices.DeleteFunc(slices.Clone(earlier), Thread.isGroup)
	threads, judge := map[string]Thread{}, newJudge(r, earlier)
	for _, thread := range earlier {
		if issue, present := judge.issues[thread.ID]; present {
			threads[issue.Fingerprint] = thread
		}
		next := judge.next(thread)
		if next.standing != thread.standing || next.place() != thread.place() || thread.misleads(next) {
			p.restate(thread, next.standing, thread.restated(next))
		}
	}
	return threads
}

func (p *Plan) restate(thread Thread, now standing, body string) {
	// Only a thread that we closed is ours to open again.
	keptResolved := thread.ResolvedByOthers || thread.Resolved && !thread.standing.closed()
	p.Updates = append(p.Updates, Update{thread.Comment, body, now.closed() || keptResolved})
}

// sameText ignores what forges change when they store a comment.
func sameText(a, b string) bool {
	return slices.Equal(strings.Fields(a), strings.Fields(b))
}
