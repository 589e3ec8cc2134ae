package webhook

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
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

	verdicts = [...]string{report.ExitClean: "passed", report.ExitBlocked: "blocked", report.ExitIncomplete: "incomplete"}
)

// attempt is one look at a request, under its lease.
type attempt struct {
	*service
	lease   store.Lease
	started time.Time

	connection *forge.Connection
	request    forge.PullRequest
	// report is nil if there was nothing to review.
	report *report.Report
	// stale says that the request moved on before the report could be posted.
	stale bool
}

func (a *attempt) version() store.Version {
	return a.Policy.version(a.request.Head, a.request.Target)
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
	if a.request, err = a.connection.PullRequest(ctx, a.lease.Ref); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	switch {
	case key(a.request.Ref) != a.lease.Ref:
		// The repository was renamed. Working under its old name could put two workers on one request.
		return a.askNow(ctx, wish{Ref: key(a.request.Ref), Version: a.version()})
	case !a.request.Open:
		a.clones.Forget(ctx, a.request.Ref)
		return nil
	case !a.lease.Forced && (!a.Policy.reviews(a.request) || a.version() == a.lease.Reviewed):
		return nil
	case !git.IsCommitID(a.request.Head):
		return errors.New("the forge shows no head commit yet")
	}
	if a.report, err = a.review(ctx); err != nil {
		return err
	}
	err = a.post(ctx)
	if a.stale = errors.Is(err, forge.ErrStale); a.stale {
		return nil
	}
	return err
}

func (a *attempt) review(ctx context.Context) (*report.Report, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, a.Timing.ReviewLimit, fmt.Errorf("%w of %s", errTooSlow, a.Timing.ReviewLimit))
	defer cancel()
	remote, err := a.connection.Remote(ctx, a.request.Repo)
	if err != nil {
		return nil, err
	}
	fetched, err := a.clones.Fetch(ctx, remote, a.request, fmt.Sprintf(a.server.HeadRef, a.request.Number))
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	defer fetched.Done()
	order := Order{Dir: fetched.Dir, Base: fetched.Base, Head: a.request.Head, Policy: a.Policy.settings, RuleFolders: a.Policy.RuleFolders}
	if a.Policy.LLM.allows(a.request) {
		return a.reviewWithModel(ctx, order)
	}
	return reviewInChild(ctx, a.ReviewCommand, order)
}

// reviewWithModel reserves the review's whole budget first, so that reviews at the same time cannot overspend the day's.
func (a *attempt) reviewWithModel(ctx context.Context, order Order) (*report.Report, error) {
	comments, err := a.connection.Comments(ctx, a.request.Ref)
	if err != nil {
		return nil, err
	}
	spending := a.Policy.LLM
	reserved, err := a.store.ReserveTokens(ctx, a.started, spending.ReviewTokens, spending.DailyTokens)
	if err != nil {
		return nil, err
	}
	if reserved {
		order.ModelTokens, order.Earlier = spending.ReviewTokens, forge.Earlier(comments)
	}
	found, err := reviewInChild(ctx, a.ReviewCommand, order)
	if err != nil {
		// Nobody knows what it spent.
		return nil, err
	}
	if !reserved {
		found.Notices = append(found.Notices, "there was no second review, because the day's budget for the model is spent")
		return found, nil
	}
	used := 0
	if found.SecondReview != nil {
		used = found.SecondReview.Tokens
	}
	a.metrics.tokens.Add(int64(used))
	return found, a.store.ReturnTokens(ctx, a.started, spending.ReviewTokens-used)
}

func (a *attempt) post(ctx context.Context) error {
	if a.Policy.Mode == Silent {
		return nil
	}
	if a.Policy.Mode == ReportOnly && a.report.ExitCode() != report.ExitClean {
		a.report.Notices = append(a.report.Notices, "vetdiff only reports here, so this result does not stop a merge")
	}
	if _, err := a.connection.Publish(ctx, a.request, a.report); err != nil {
		return fmt.Errorf("posting the review: %w", err)
	}
	if err := a.setStatus(ctx, forge.StatusOf(a.report)); err != nil {
		return fmt.Errorf("setting the commit status: %w", err)
	}
	return nil
}

func (a *attempt) setStatus(ctx context.Context, status forge.Status) error {
	if a.Policy.Mode == ReportOnly {
		status = forge.Status{State: forge.Success, Description: "report only: " + status.Description}
	}
	return a.connection.PublishStatus(ctx, a.request, status)
}

// showFailure tells the request that we gave up, if the forge can be told anything.
func (a *attempt) showFailure(ctx context.Context, failure error) {
	if a.request.Head == "" {
		a.request = forge.PullRequest{Ref: a.lease.Ref, Head: a.lease.WantedHead}
	}
	if a.Policy.Mode == Silent || a.connection == nil || a.request.Head == "" {
		return
	}
	if err := a.setStatus(ctx, forge.Status{State: forge.Errored, Description: "could not review: " + cause(failure)}); err != nil {
		a.Log.Warn("the failure could not be shown on the commit", "request", a.lease.Ref, "error", err)
	}
}
