package webhook

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/clones"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
)

// failed is the verdict of a review that was given up.
const failed = "failed"

// lagFactor times the first retry is how long a forge's API may trail its own webhook.
const lagFactor = 5

var (
	errTooSlow = errors.New("the review took longer than the service's limit")

	verdicts = [...]string{
		report.ExitClean: "passed", report.ExitBlocked: "blocked", report.ExitIncomplete: "incomplete",
	}
)

// attempt is one look at a request, under its lease.
type attempt struct {
	*service
	lease   store.Lease
	started time.Time

	connection   *forge.Connection
	request      forge.PullRequest
	conversation *forge.Conversation
	answers      []forge.Answer
	// reviewed starts as the lease's, and is what the turn's end stores.
	reviewed store.Reviewed
	// report is nil if there was nothing to review.
	report *report.Report
	// stale says that the request moved on before the report could be posted.
	stale bool
}

func (a *attempt) version() store.Version {
	return a.Policy.version(a.lease.Repo, a.request.Head, a.request.Target)
}

// forgeMayLag reports whether the last delivery named a head that the forge does not show yet.
// It may just as well have been a late delivery of an old head, so the doubt soon ends.
func (a *attempt) forgeMayLag() bool {
	wanted := a.lease.WantedHead
	return wanted != "" && wanted != a.request.Head && time.Since(a.lease.AskedAt) < lagFactor*a.Timing.FirstRetry
}

func (a *attempt) run(ctx context.Context) (err error) {
	if !a.Policy.Allows(a.lease.Repo) {
		return nil
	}
	if a.connection, err = a.connect(ctx, a.lease.Repo); err != nil {
		return err
	}
	if store.IsScan(a.lease.Ref) {
		return (&scan{service: a.service, repo: a.lease.Repo, connection: a.connection}).run(ctx)
	} else if store.IsQueueEntry(a.lease.Ref) {
		return a.reviewMergeGroup(ctx)
	}
	if a.request, err = a.connection.PullRequest(ctx, a.lease.Ref); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	switch {
	case key(a.request.Ref) != a.lease.Ref:
		// The repository was renamed. Working under its old name could put two workers on one request.
		a.reviewed = store.Reviewed{}
		return a.askNow(ctx, wish{Ref: key(a.request.Ref), Version: a.version(), urgency: a.urgency()})
	case !a.request.Open:
		a.reviewed = store.Reviewed{}
		a.clones.Forget(ctx, a.request.Ref)
		return a.recordClosing(ctx)
	case !git.IsCommitID(a.request.Head):
		return errors.New("the forge shows no head commit yet")
	}
	if err := a.withdrawStatus(ctx); err != nil || !a.lease.Forced && !a.Policy.reviews(a.request) {
		return err
	}
	if a.conversation, err = a.connection.Conversation(ctx, a.request); err != nil {
		return fmt.Errorf("reading the comments: %w", err)
	}
	if err := a.review(ctx, fmt.Sprintf(a.server.HeadRef, a.request.Number), ""); err != nil {
		return err
	}
	if err := a.record(ctx); err != nil {
		return err
	}
	err = a.post(ctx)
	if a.stale = errors.Is(err, forge.ErrStale); a.stale {
		return nil
	}
	return err
}

func (a *attempt) urgency() store.Urgency {
	if a.lease.Forced {
		return store.Forced
	}
	return store.IfChanged
}

// reviewMergeGroup gives the commit of a merge queue its status. There is no request to comment on.
func (a *attempt) reviewMergeGroup(ctx context.Context) error {
	group, err := a.store.MergeGroup(ctx, a.lease.Ref)
	if err != nil {
		return err
	}
	a.request = forge.PullRequest{Ref: a.lease.Ref, Head: group.Head, Target: group.Target}
	defer a.clones.Forget(ctx, a.request.Ref)
	err = a.review(ctx, "refs/heads/"+group.Branch, group.Base)
	if errors.Is(err, clones.ErrRefGone) {
		// The queue has dropped the entry, or made it anew.
		return nil
	}
	if err != nil || a.report == nil || a.mode() == Silent {
		return err
	}
	request, err := a.connection.PullRequest(ctx, store.InQueue(a.lease.Ref))
	if err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	if a.conversation, err = a.connection.Conversation(ctx, request); err != nil {
		return fmt.Errorf("reading the comments: %w", err)
	}
	a.conversation.Honour(a.report)
	if err := a.honourLasting(ctx); err != nil {
		return err
	}
	return a.setStatus(ctx, forge.StatusOf(a.report))
}
