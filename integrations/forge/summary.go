package forge

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// maxSummaryBytes is below GitHub's 65,536 characters, the smallest limit of the forges.
const maxSummaryBytes = 65_000

// summary is our comment on the request as a whole.
type summary struct {
	Comment
	head string
	// state is the request's own verdict at that head, for other requests with the same head to read.
	state State
	// refused holds the issues whose threads the forge would not take at that head.
	refused []string
	// addition is what a person wrote below it.
	addition string
}

func (s summary) marker() string {
	refused := slices.Compact(slices.Sorted(slices.Values(s.refused)))
	return writeMarker(url.Values{"summary": {s.head}, "state": {string(s.state)}, "refused": refused})
}

// summaries returns the oldest first. There are several only if jobs posted at the same moment.
func summaries(comments []Comment) (all []summary) {
	for _, comment := range comments {
		if _, fields, after := readMarker(comment.Body); fields.Has("summary") {
			state := cmp.Or(State(fields.Get("state")), stateInHeading(comment.Body))
			all = append(all, summary{comment, fields.Get("summary"), state, fields["refused"], after})
		}
	}
	return all
}

// stateInHeading serves the summaries whose marker has no state.
func stateInHeading(body string) State {
	switch {
	case strings.HasPrefix(body, "### vetdiff: blocked"):
		return Failure
	case strings.HasPrefix(body, "### vetdiff: the review is incomplete"):
		return Errored
	}
	return Success
}

// superseded is what becomes of a second summary.
func (s summary) superseded() Update {
	marker := writeMarker(url.Values{"superseded": {s.head}})
	return Update{
		Comment: s.Comment,
		Body:    "Two jobs posted at once. The summary above is the current one.\n\n" + marker + s.addition,
	}
}

// needsSaying reports whether a report without issues is still worth a comment.
func needsSaying(r *report.Report) bool {
	byModel := r.SecondReview != nil && r.SecondReview.Incomplete+r.SecondReview.Description != ""
	return byModel || len(render.Caveats(r))+len(r.Failures)+len(r.Notices) > 0
}

// summaryText links each issue to its thread, given by fingerprint, or else to its line.
func (s Situation) summaryText(threads map[string]Thread, next summary) string {
	next.head, next.state = s.Request.Head, StatusOf(s.Report).State
	if s.ReportOnly {
		next.state = Success
	}
	end := "\n" + next.marker() + next.addition
	link := func(issue report.Issue) (string, bool) {
		if thread, has := threads[issue.Fingerprint]; has {
			return thread.URL, true
		}
		return s.lineURL(issue), false
	}
	return render.Page{Limit: maxSummaryBytes - len(end), ReportOnly: s.ReportOnly, Link: link}.Markdown(s.Report) + end
}

func (s Situation) lineURL(issue report.Issue) string {
	if issue.Path == "" {
		return ""
	}
	return s.Server.LineURL(s.Request.Repo, cmp.Or(issue.Commit, s.Request.Head), issue.Path, issue.Line)
}
