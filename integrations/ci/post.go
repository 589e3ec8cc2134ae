package ci

import (
	"context"
	"errors"
	"fmt"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

func (r *run) post(ctx context.Context, result *Result) {
	if !r.hasToken {
		result.Unposted = "cannot comment: " + r.whyNoToken()
		return
	}
	request := forge.PullRequest{Ref: r.Ref, Head: r.Head, Target: r.Target}
	outcome, err := forge.Outcome{}, r.commentsErr
	if err == nil {
		err = r.connection.PostAnswers(ctx, request, r.answers)
	}
	if err == nil {
		outcome, err = r.connection.Publish(ctx, forge.Findings{Request: request, Report: result.Report})
	}
	switch {
	case errors.Is(err, forge.ErrStale):
		result.Unposted = "posted nothing: " + err.Error()
	case forge.Denied(err) && r.ReadOnly != "":
		result.Unposted = "cannot comment: " + r.ReadOnly
	case forge.Denied(err):
		result.PostErr = fmt.Errorf("could not post to %s: %w; the token needs %s", r.Ref, err, r.Server.Permissions)
	case err != nil:
		result.PostErr = fmt.Errorf("could not post to %s: %w", r.Ref, err)
	default:
		result.Posted = true
		r.Log(fmt.Sprintf("%s: %s", r.Server.RequestURL(r.Ref), outcome))
		result.PostErr = r.setStatus(ctx, request, result)
	}
}

func (r *run) setStatus(ctx context.Context, request forge.PullRequest, result *Result) error {
	if r.NoStatus {
		return nil
	}
	own := forge.StatusOf(result.Report)
	status, err := r.connection.PublishVerdict(ctx, request, forge.Verdict{Status: own})
	if status.State != own.State {
		r.Log(status.Description)
		result.Held = r.IsCheck
	}
	if forge.Denied(err) && r.IsCheck {
		r.Log("the token may not set a commit status, so this job's result is the only check")
	} else if err != nil {
		return fmt.Errorf("could not set the commit status: %w", err)
	}
	return nil
}

func (j *Job) whyNoToken() string {
	switch {
	case j.ReadOnly != "":
		return j.ReadOnly
	case j.JobToken != "":
		return "VETDIFF_TOKEN is not set, or is protected and this branch is not; CI_JOB_TOKEN cannot comment"
	}
	return "VETDIFF_TOKEN is not set; give the job a token with " + j.Server.Permissions
}
