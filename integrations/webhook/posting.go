package webhook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

func (a *attempt) mode() Mode { return a.Policy.ModeOf(a.lease.Repo) }

// post writes the report. Without a new one it repeats the last status where a new pipeline may lack it.
func (a *attempt) post(ctx context.Context) error {
	switch {
	case a.mode() == Silent:
		return a.preview(ctx)
	case a.report == nil && a.server.StatusInPipeline && a.reviewed.Status.State != "":
		return a.publishStatus(ctx, a.reviewed.Status)
	case a.report == nil:
		return nil
	}
	if err := a.connection.PostAnswers(ctx, a.request, a.answers); err != nil {
		return fmt.Errorf("answering a command: %w", err)
	}
	findings := forge.Findings{Request: a.request, Report: a.report, ReportOnly: a.mode() == ReportOnly}
	if _, err := a.connection.Publish(ctx, findings); err != nil {
		return fmt.Errorf("posting the review: %w", err)
	}
	return a.setStatus(ctx, forge.StatusOf(a.report))
}

// preview keeps what enforce mode would have posted, for the pages.
func (a *attempt) preview(ctx context.Context) error {
	if a.report == nil {
		return nil
	}
	comments, err := a.connection.Preview(ctx, forge.Findings{Request: a.request, Report: a.report})
	if err != nil {
		return err
	}
	return a.store.SetPreview(ctx, a.lease.Ref, store.Preview{Status: forge.StatusOf(a.report), Comments: comments})
}

func (a *attempt) setStatus(ctx context.Context, status forge.Status) error {
	if a.mode() == ReportOnly {
		status = forge.Status{State: forge.Success, Description: "report only: " + status.Description}
	}
	return a.publishStatus(ctx, status)
}

func (a *attempt) publishStatus(ctx context.Context, status forge.Status) (err error) {
	// A write that fails may have happened, so a red status is remembered first and a green one last.
	if status.Description = storable(status.Description); status.State != forge.Success {
		a.reviewed.Status = status
	}
	if a.mode() == Enforce && !store.IsQueueEntry(a.lease.Ref) {
		verdict := forge.Verdict{Status: status}
		if verdict.Unreviewed, err = a.store.Unreviewed(ctx, a.lease.Repo); err == nil {
			_, err = a.connection.PublishVerdict(ctx, a.request, verdict)
		}
	} else {
		err = a.connection.PublishStatus(ctx, a.request, status)
	}
	if errors.Is(err, forge.ErrForkOutOfReach) {
		a.Log.Warn("the request has no status", "request", a.lease.Ref, "error", err)
	} else if err != nil {
		return fmt.Errorf("setting the commit status: %w", err)
	}
	a.reviewed.Status = status
	return nil
}

// suspendPass takes a passing status off the head for the length of a review that may block it:
// one against a target that has moved, or the first of a request whose head another has passed.
func (a *attempt) suspendPass(ctx context.Context, tip string) error {
	unmoved := a.reviewed.Head == a.request.Head && a.reviewed.Tip == tip
	if unmoved || a.mode() != Enforce || store.IsQueueEntry(a.lease.Ref) {
		return nil
	}
	passed := func(r store.Request) bool { return r.Reviewed.Status.State == forge.Success }
	sharing, err := a.store.WithHead(ctx, a.lease.Repo, a.request.Head)
	if err != nil || !slices.ContainsFunc(sharing, passed) {
		return err
	}
	if err := a.store.Suspend(ctx, a.lease, a.request.Head); err != nil {
		return err
	}
	return a.publishStatus(ctx, forge.Status{State: forge.Pending, Description: "the review is running"})
}

// withdrawStatus clears a status that enforce mode left red. It is all that silent mode ever writes.
func (a *attempt) withdrawStatus(ctx context.Context) error {
	if !a.Policy.withdraws(a.lease.Repo, a.reviewed.Status) {
		return nil
	}
	return a.publishStatus(ctx, forge.Status{State: forge.Success, Description: "vetdiff no longer stops merges here"})
}

// showFailure tells the request that we gave up, if the forge can be told anything.
func (a *attempt) showFailure(ctx context.Context, failure error) {
	if store.IsScan(a.lease.Ref) {
		return
	}
	if a.request.Head == "" {
		a.request = forge.PullRequest{Ref: a.lease.Ref, Head: a.lease.WantedHead}
	}
	if a.mode() == Silent || a.connection == nil || a.request.Head == "" {
		return
	}
	status := forge.Status{State: forge.Errored, Description: "could not review: " + cause(failure)}
	if err := a.setStatus(ctx, status); err != nil {
		a.Log.Warn("the failure could not be shown on the commit", "request", a.lease.Ref, "error", err)
	}
}
