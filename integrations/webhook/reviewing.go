package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/clones"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
)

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
	footing := footingOf(ctx, fetched.Repo, fetched.Base, a.request)
	if !a.lease.Forced && !a.isAsked() && footing != "" && a.version() == a.reviewed.Version &&
		footing == a.reviewed.Footing {
		a.reviewed.Tip = fetched.Base
		return nil
	}
	if err := a.suspendPass(ctx, fetched.Base); err != nil {
		return err
	}
	earlier, err := a.store.Sightings(ctx, a.lease.Repo, store.Source(a.request.Number))
	if err != nil {
		return err
	}
	order := Order{
		Dir: fetched.Dir, SettingsFrom: fetched.Base,
		Branch: &review.Branch{Base: cmp.Or(base, fetched.Base), Head: a.request.Head},
		Policy: a.Policy.settings, RuleFolders: a.Policy.RuleFolders, Texts: a.texts(), Watched: watchedAmong(earlier),
		About: review.About{Title: a.request.Title, Description: a.request.Description},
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

// isAsked reports whether a command waits for the answer that only a review can give.
func (a *attempt) isAsked() bool {
	return a.conversation != nil && a.conversation.Waits() && a.mode() != Silent
}

// reviewWithModel reserves the review's whole budget first, so that reviews at the same time cannot overspend the
// day's.
func (a *attempt) reviewWithModel(ctx context.Context, order Order) (*report.Report, error) {
	spending := a.Policy.LLM
	reserved, err := a.store.ReserveTokens(ctx, a.started, spending.ReviewTokens, spending.DailyTokens)
	if err != nil {
		return nil, err
	}
	if reserved {
		order.ModelTokens, order.Earlier = spending.ReviewTokens, forge.Earlier(a.conversation.Ours())
	}
	found, err := reviewInChild(ctx, a.ReviewCommand, order)
	if err != nil {
		// Nobody knows what it spent.
		return nil, err
	}
	if !reserved {
		found.Notices = append(found.Notices,
			"there was no second review, because the day's budget for the model is spent")
		return found, nil
	}
	used := 0
	if found.SecondReview != nil {
		used = found.SecondReview.Tokens
	}
	a.metrics.tokens.Add(int64(used))
	return found, a.store.ReturnTokens(ctx, a.started, spending.ReviewTokens-used)
}
