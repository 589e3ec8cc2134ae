package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/render/markdown"
	"github.com/vetdiff/vetdiff/review/report"
)

// Hear decides the pending commands, dismisses in the report what they and earlier ones grant, and returns the answers.
func (c *Connection) Hear(ctx context.Context, t *Conversation, r *report.Report) (answers []Answer, _ error) {
	// A thread may stand for an issue whose fingerprint has shifted, so it is paired as the reconciler would.
	threads := Threads(t.ours)
	h := hearing{t, r, threads, newJudge(r, slices.DeleteFunc(slices.Clone(threads), Thread.isGroup))}
	t.Honour(r)
	objections, idle := map[User]string{}, t.idleAnswers
	for _, each := range t.pending {
		if each.verb == ignoreVerb && len(r.Failures) > 0 && (each.fingerprint != "" || each.RepliesTo != nil) {
			// The issue may be among what the review missed. The command waits for a whole one,
			// unless it names no issue: by then the request's only one may be another.
			continue
		}
		if _, known := objections[each.Author]; !known && each.verb == ignoreVerb {
			var err error
			if objections[each.Author], err = c.objectionTo(ctx, t.request.Repo, each.Author); err != nil {
				return nil, err
			}
		}
		text, fields := h.decide(each, objections[each.Author])
		if fields == nil {
			if idle, fields = idle+1, (url.Values{}); idle > maxIdleAnswers {
				continue
			}
		}
		fields.Set("answer", commentKey(each.Comment))
		answers = append(answers, Answer{each.Comment, text + "\n\n" + writeMarker(fields)})
	}
	return answers, nil
}

// objectionTo asks the forge for the user's rights. It is empty if they suffice.
func (c *Connection) objectionTo(ctx context.Context, repo string, user User) (string, error) {
	switch writes, err := c.CanWrite(ctx, repo, user); {
	case HasStatus(err, http.StatusForbidden):
		return "vetdiff's token may not ask who has write access.", nil
	case err != nil && !HasStatus(err, http.StatusNotFound):
		return "", fmt.Errorf("checking the rights of %s: %w", user.Name, err)
	case !writes:
		return "that takes write access to the repository.", nil
	}
	return "", nil
}

// PostAnswers reads back before each try, so that no command is answered twice.
func (c *Connection) PostAnswers(ctx context.Context, request PullRequest, answers []Answer) error {
	if len(answers) == 0 {
		return nil
	}
	return c.Retry(ctx, func() error {
		now, err := c.Conversation(ctx, request)
		for _, answer := range answers {
			waits := slices.ContainsFunc(now.pending, func(c command) bool {
				return commentKey(c.Comment) == commentKey(answer.to)
			})
			if err == nil && waits {
				err = c.Reply(ctx, request.Ref, answer.to, answer.body)
			}
		}
		return err
	})
}

// hearing decides commands against one report.
type hearing struct {
	*Conversation
	report  *report.Report
	threads []Thread
	judge   judge
}

// maxDismissedAtOnce keeps the record of a thread that lists many places within a comment's size.
const maxDismissedAtOnce = 100

// decide returns the answer's text, and the record of a dismissal if it grants one.
func (h hearing) decide(c command, objection string) (string, url.Values) {
	switch c.verb {
	case helpVerb:
		return "Commands: " + usage, nil
	case tooLongVerb:
		return fmt.Sprintf("That is longer than the limit of %d bytes for a command.", maxCommandBytes), nil
	case "":
		return "That is not a command. " + usage, nil
	}
	issues, problem := h.issuesOf(c)
	switch {
	case c.Edited:
		problem = "an edited comment does not count. Write a new one."
	case objection != "":
		problem = objection
	case problem == "" && c.reason == "":
		problem = "give a reason, as in `/vetdiff ignore " + strings.TrimLeft(c.fingerprint+" this is test data`.", " ")
	}
	for _, issue := range issues {
		problem = cmp.Or(problem, h.bar(h.report, c.Author.Name, issue))
	}
	if problem != "" {
		return "Not dismissed: " + problem, nil
	}

	reason := fmt.Sprintf("%.500s", h.report.Texts[c.textName()].Masked)
	record := url.Values{"by": {c.Author.Name}, "why": {reason}}
	var dismissals []report.Dismissal
	for _, issue := range issues[:min(len(issues), maxDismissedAtOnce)] {
		stem := report.Stem(issue.Fingerprint)
		record.Add("dismissed", stem+" "+issue.Path)
		dismissals = append(dismissals, report.Dismissal{
			Stem: stem, Path: issue.Path, By: c.Author.Name, Reason: reason,
		})
	}
	h.report.Dismiss(dismissals)
	where := report.Counted(len(dismissals), "place")
	if len(issues) == 1 {
		where = markdown.Code(fmt.Sprintf("%.200s:%d", cmp.Or(issues[0].Path, "a commit message"), issues[0].Line))
	}
	return fmt.Sprintf("Dismissed %s in %s, as %s asked: %s",
		markdown.Code(issues[0].Rule), where, markdown.Code(c.Author.Name), prose(reason)), record
}

// issuesOf finds the open issues that a command means, or says why there are none.
func (h hearing) issuesOf(c command) (issues []report.Issue, problem string) {
	matching := func(matches func(report.Issue) bool) []report.Issue {
		return slices.DeleteFunc(slices.Clone(h.report.Issues), func(issue report.Issue) bool {
			return !matches(issue)
		})
	}
	var inThread [][]report.Issue
	for _, thread := range h.threads {
		paired, present := h.judge.issues[thread.ID]
		if !slices.Contains(c.RepliesTo, thread.ID) {
			continue
		}
		if found := matching(func(issue report.Issue) bool {
			return present && issue.Fingerprint == paired.Fingerprint ||
				thread.isGroup() && issue.Rule == thread.Rule && isStyle(issue)
		}); len(found) > 0 {
			inThread = append(inThread, found)
		}
	}
	switch {
	case len(inThread) == 1 && report.Stem(c.fingerprint) == report.Stem(inThread[0][0].Fingerprint) &&
		len(inThread[0]) == 1:
		// The suffix that tells copies in several files apart may have shifted since the thread printed it.
		return inThread[0], ""
	case c.fingerprint != "":
		if issues = matching(func(issue report.Issue) bool {
			return issue.Fingerprint == c.fingerprint
		}); len(issues) == 0 {
			problem = "no open issue of this request has that fingerprint."
		}
		return issues, problem
	case len(inThread) == 1:
		return inThread[0], ""
	case len(inThread) == 0 && c.RepliesTo != nil:
		return nil, "this thread has no open issue."
	case c.RepliesTo == nil && h.hasOneShownIssue():
		return slices.Clone(h.report.Issues), ""
	}
	return nil, "say which issue, as in `/vetdiff ignore FINGERPRINT reason`. Each thread gives its fingerprint."
}

// hasOneShownIssue reports whether the request has one open issue, and had only that one's thread open before this
// review. A push may have come since the command, which must not dismiss an issue that its writer never saw.
func (h hearing) hasOneShownIssue() bool {
	if len(h.report.Issues) != 1 || len(h.report.Failures) > 0 {
		return false
	}
	shown := slices.DeleteFunc(slices.Clone(h.threads), func(t Thread) bool {
		return t.standing.closed() || h.judge.isSuppressed(t)
	})
	return len(shown) == 1 && h.judge.issues[shown[0].ID].Fingerprint == h.report.Issues[0].Fingerprint
}
