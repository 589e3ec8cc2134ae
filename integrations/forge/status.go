package forge

import (
	"context"
	"fmt"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// maxStatusDescription is GitHub's limit, in characters.
const maxStatusDescription = 140

// PublishStatus sets the commit status of the request's head, whatever other requests share it.
func (c *Connection) PublishStatus(ctx context.Context, request PullRequest, status Status) error {
	status.Description = fmt.Sprintf("%.*s", maxStatusDescription, statusText(status.Description))
	return c.Retry(ctx, func() error { return c.SetStatus(ctx, request, status) })
}

// statusText leaves out the four-byte characters that GitHub refuses in a status.
func statusText(text string) string {
	characters := []rune(render.Printable(text))
	for i, r := range characters {
		if r > 0xffff {
			characters[i] = '?'
		}
	}
	return string(characters)
}

// StatusOf is the report's verdict as a commit status.
func StatusOf(r *report.Report) Status {
	states := [...]State{report.ExitClean: Success, report.ExitBlocked: Failure, report.ExitIncomplete: Errored}
	description := render.Tally(r)
	if r.SecondReview != nil && r.SecondReview.Incomplete != "" {
		description += "; the second review is incomplete"
	}
	return Status{states[r.ExitCode()], description}
}

// FailedReport stands for a review that could not start, so that the request shows why. It closes no thread.
func FailedReport(head string, cause error) *report.Report {
	return &report.Report{
		Version: report.FormatVersion, Summary: "incomplete: " + cause.Error(), Compared: report.Comparison{Head: head},
		FailOn: report.Error,
		Issues: []report.Issue{}, Skipped: []report.Skipped{}, Suppressed: []report.Suppression{},
		Failures: []report.Failure{{Message: cause.Error()}},
	}
}
