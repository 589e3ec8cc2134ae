package forge

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/render/markdown"
	"github.com/vetdiff/vetdiff/review/report"
)

// maxIdleAnswers caps a request's answers that dismiss nothing, so that nobody can spend the token's writes.
const maxIdleAnswers = 20

// Conversation is the commands on a request and our answers.
//
// Each command gets one answer, whose marker names it. The marker of an answer that grants a dismissal
// is the record of it, so the service and a pipeline job agree, and rights are checked only once.
type Conversation struct {
	request PullRequest
	ours    []Comment
	// pending are the commands without an answer.
	pending     []command
	granted     []report.Dismissal
	idleAnswers int
}

// Answer is what to say to a command.
type Answer struct {
	to   Comment
	body string
}

// Conversation reads the request's comments.
func (c *Connection) Conversation(ctx context.Context, request PullRequest) (*Conversation, error) {
	comments, err := c.AllComments(ctx, request.Ref)
	talk, answered := &Conversation{request: request}, map[string]bool{}
	for _, comment := range comments {
		if !comment.Ours {
			continue
		}
		if comment.RepliesTo == nil {
			talk.ours = append(talk.ours, comment)
		}
		// We never edit an answer. On most forges, anyone with write access could.
		if _, fields, _ := readMarker(comment.Body); fields.Has("answer") && !comment.Edited {
			answered[fields.Get("answer")] = true
			talk.readAnswer(fields)
		}
	}
	for _, comment := range comments {
		if each, is := parseCommand(comment.Body); is && each.verb != reviewVerb && !answered[commentKey(comment)] {
			each.Comment = comment
			talk.pending = append(talk.pending, each)
		}
	}
	return talk, err
}

// commentKey tells apart the two kinds of comment that GitHub numbers separately.
func commentKey(comment Comment) string {
	if comment.Thread != "" {
		return "t" + strconv.FormatInt(comment.ID, 10)
	}
	return strconv.FormatInt(comment.ID, 10)
}

func (t *Conversation) readAnswer(fields url.Values) {
	if !fields.Has("dismissed") {
		t.idleAnswers++
	}
	for _, each := range fields["dismissed"] {
		stem, path, _ := strings.Cut(each, " ")
		t.granted = append(t.granted, report.Dismissal{
			Stem: stem, Path: path, By: fields.Get("by"), Reason: fields.Get("why"),
		})
	}
}

// Ours returns our own comments, without replies.
func (t *Conversation) Ours() []Comment { return t.ours }

// Waits reports whether a command waits for an answer that Hear would give.
func (t *Conversation) Waits() bool { return len(t.pending) > 0 && t.idleAnswers < maxIdleAnswers }

// Texts returns the reasons that Hear will repeat, by name. The review has to mask them first.
func (t *Conversation) Texts() map[string]string {
	texts := map[string]string{}
	for _, each := range t.pending {
		texts[each.textName()] = each.reason
	}
	return texts
}

func (c command) textName() string { return "comment " + commentKey(c.Comment) }

// Honour dismisses in the report what was granted earlier, as far as the settings still allow it.
func (t *Conversation) Honour(r *report.Report) {
	r.Dismiss(slices.DeleteFunc(slices.Clone(t.granted), func(d report.Dismissal) bool {
		i := slices.IndexFunc(r.Issues, d.Covers)
		return i < 0 || t.bar(r, d.By, r.Issues[i]) != ""
	}))
}

// bar says why the settings keep the account from dismissing the issue, if they do.
func (t *Conversation) bar(r *report.Report, account string, issue report.Issue) string {
	switch {
	case !r.Dismissers.Include(account) && len(r.Dismissers.Approvers) == 0:
		return "the settings let nobody dismiss an issue by comment."
	case !r.Dismissers.Include(account):
		return "only " + approvers(r) + " may dismiss an issue here."
	case r.Dismissers.NeedsAnother(issue) && strings.EqualFold(account, t.request.Author):
		return "the author of a request may not dismiss its secrets and errors. Ask a reviewer."
	}
	return ""
}

func approvers(r *report.Report) string {
	var names []string
	for _, name := range r.Dismissers.Approvers[:min(len(r.Dismissers.Approvers), 10)] {
		names = append(names, markdown.Code(fmt.Sprintf("%.100s", name)))
	}
	return strings.Join(names, " or ")
}
