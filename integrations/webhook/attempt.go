package webhook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/clones"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/ignorefile"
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
	// reviewed starts as the lease's, and is what the turn's end stores.
	reviewed store.Reviewed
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
	if store.IsQueueEntry(a.lease.Ref) {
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
		return nil
	case !git.IsCommitID(a.request.Head):
		return errors.New("the forge shows no head commit yet")
	}
	if err := a.withdrawStatus(ctx); err != nil || !a.lease.Forced && !a.Policy.reviews(a.request) {
		return err
	}
	if err := a.review(ctx, fmt.Sprintf(a.server.HeadRef, a.request.Number), ""); err != nil {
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
	return a.setStatus(ctx, forge.StatusOf(a.report))
}

// review fetches the request, and reviews it since base, or else the target, unless nothing that matters has changed.
func (a *attempt) review(ctx context.Context, headRef, base string) error {
	limit := a.Timing.ReviewLimit
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w of %s", errTooSlow, limit))
	defer cancel()
	err := a.reviewInClone(ctx, headRef, base)
	if errors.Is(err, clones.ErrDamaged) {
		a.Log.Warn("cloning again", "repository", a.request.Repo, "error", err)
		err = a.reviewInClone(ctx, headRef, base)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (a *attempt) reviewInClone(ctx context.Context, headRef, base string) error {
	remote, err := a.connection.Remote(ctx, a.request.Repo)
	if err != nil {
		return err
	}
	fetched, err := a.clones.Fetch(ctx, remote, a.request, headRef)
	if err != nil {
		return err
	}
	defer fetched.Done()
	footing := footingOf(ctx, fetched.Repo, fetched.Base, a.request.Head)
	if !a.lease.Forced && footing != "" && a.version() == a.reviewed.Version && footing == a.reviewed.Footing {
		a.reviewed.Tip = fetched.Base
		return nil
	}
	order := Order{
		Dir: fetched.Dir, Base: cmp.Or(base, fetched.Base), Head: a.request.Head, SettingsFrom: fetched.Base,
		Policy: a.Policy.settings, RuleFolders: a.Policy.RuleFolders,
	}
	var found *report.Report
	if base == "" && a.Policy.LLM.allows(a.request) {
		found, err = a.reviewWithModel(ctx, order)
	} else {
		found, err = reviewInChild(ctx, a.ReviewCommand, order)
	}
	if err != nil || len(found.Failures) > 0 {
		err = cmp.Or(fetched.Check(ctx, fetched.Base, a.request.Head), err)
	}
	if err == nil {
		a.report, a.reviewed.Version = found, a.version()
		a.reviewed.Target, a.reviewed.Tip, a.reviewed.Footing = a.request.Target, fetched.Base, footing
	}
	return err
}

// footingOf digests what a verdict takes from the target: the merge bases, and the settings at the tip.
// It is empty if git cannot tell.
func footingOf(ctx context.Context, clone git.Repo, tip, head string) string {
	bases, err := clone.Output(ctx, "merge-base", "--all", tip, head)
	if err != nil {
		return ""
	}
	governing := slices.Concat(config.Names, []string{ignorefile.Name, ".vetdiff", ".gitattributes"})
	settings, err := clone.Output(ctx, append([]string{"ls-tree", tip, "--"}, governing...)...)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(bases+"\n"+settings)))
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
