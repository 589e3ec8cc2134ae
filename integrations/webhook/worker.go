package webhook

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/render"
)

const (
	// hopelessAttempts is how often we try what is unlikely to go differently.
	hopelessAttempts = 2
	// closingLimit is for recording an attempt's end, which must happen even during a stop.
	closingLimit = 5 * time.Second
	longestYield = 30 * time.Second
)

// work is one attempt at a turn.
func (s *service) work(ctx context.Context, job *river.Job[reviewJob]) error {
	if s.yields(ctx, job) {
		return river.JobSnooze(s.Timing.Lease / 30)
	}
	lease, claimed, err := s.store.Claim(ctx, job.Args.Turn, s.Timing.Lease)
	if !claimed {
		return err
	}
	held, release := s.hold(ctx, lease)
	a := &attempt{service: s, lease: lease, reviewed: lease.Reviewed, started: time.Now()}
	err = a.run(held)

	limited, mustRest := errors.AsType[*forge.RateLimitError](err)
	interrupted := err != nil && (s.stopping.Load() || errors.Is(context.Cause(held), store.ErrLeaseLost))
	final := err != nil && !mustRest && !interrupted &&
		(job.Attempt >= job.MaxAttempts || job.Attempt >= hopelessAttempts && hopeless(err))
	if final {
		a.showFailure(held, err)
	}
	release()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingLimit)
	defer cancel()
	switch {
	case err == nil || final:
		return a.settle(ctx, err)
	case interrupted:
		return errors.Join(river.JobSnooze(0), s.store.Release(ctx, lease, ""))
	case mustRest:
		s.Log.Warn("review put off", "request", lease.Ref, "error", err)
		return errors.Join(river.JobSnooze(max(time.Until(limited.Until), s.Timing.FirstRetry)),
			s.store.Release(ctx, lease, cause(err)))
	}
	s.metrics.retries.Add(1)
	s.Log.Warn("review will be retried", "request", lease.Ref, "attempt", job.Attempt, "error", err)
	return errors.Join(errors.New(cause(err)), s.store.Release(ctx, lease, cause(err)))
}

// yields holds a scan back while reviews wait, but not for so long that a busy service would never see a secret.
func (s *service) yields(ctx context.Context, job *river.Job[reviewJob]) bool {
	if !store.IsScan(job.Args.Ref) || time.Since(job.CreatedAt) > longestYield {
		return false
	}
	wait, _ := s.store.ReviewsWait(ctx)
	return wait
}

func hopeless(err error) bool {
	return !forge.Transient(err) || errors.Is(err, errCrashed) || errors.Is(err, errTooSlow) ||
		errors.Is(err, errIncomplete)
}

// cause is an error as text that any database takes. It leaves a call's address out, which would fill a commit status.
func cause(err error) string {
	text := err.Error()
	if call, ok := errors.AsType[*url.Error](err); ok {
		text = strings.Replace(text, call.Error(), call.Err.Error(), 1)
	}
	return storable(text)
}

func storable(text string) string { return fmt.Sprintf("%.1000s", render.Printable(text)) }

// hold renews the lease until release is called. The context ends before the lease could run out.
func (s *service) hold(ctx context.Context, lease store.Lease) (held context.Context, release func()) {
	held, cancel := context.WithCancelCause(ctx)
	safeFor := s.Timing.Lease * 2 / 3
	expiry := time.AfterFunc(safeFor, func() { cancel(store.ErrLeaseLost) })
	go func() {
		defer expiry.Stop()
		for ticks := time.Tick(s.Timing.Lease / 5); ; {
			select {
			case <-held.Done():
				return
			case <-ticks:
				asked := time.Now()
				if err := s.store.Renew(held, lease, s.Timing.Lease); err == nil {
					expiry.Reset(safeFor - time.Since(asked))
				} else if errors.Is(err, store.ErrLeaseLost) {
					cancel(err)
				}
			}
		}
	}()
	return held, func() { cancel(nil) }
}

// settle ends the turn, with the review that was made or the failure that we give up on.
func (a *attempt) settle(ctx context.Context, failure error) error {
	end, took := store.Settlement{Reviewed: a.reviewed}, time.Since(a.started)
	record := store.Review{Ref: a.lease.Ref, Head: a.request.Head, Duration: took}
	var next river.InsertOpts
	switch {
	case failure != nil && store.IsScan(a.lease.Ref):
		end.Failure = cause(failure)
		a.Log.Error("scan failed", "repository", a.lease.Repo, "error", failure)
	case failure != nil:
		// The request may now show a part of this review, so no version counts as reviewed.
		end = store.Settlement{Reviewed: store.Reviewed{Status: a.reviewed.Status}, Failure: cause(failure)}
		record.Verdict, record.Summary = failed, end.Failure
		a.Log.Error("review failed", "request", a.lease.Ref, "error", failure)
	case a.stale:
		end = store.Settlement{Reviewed: store.Reviewed{Status: a.reviewed.Status}, Again: true}
	case a.report != nil:
		record.Verdict, record.Summary = verdicts[a.report.ExitCode()], storable(render.Tally(a.report))
		a.Log.Info("reviewed", "request", a.lease.Ref, "head", a.request.Head, "verdict", record.Verdict,
			"seconds", took.Seconds())
	}
	if failure == nil && !a.stale && a.forgeMayLag() {
		end.Again, next.ScheduledAt = true, time.Now().Add(a.Timing.FirstRetry)
	}

	err := a.store.InTx(ctx, func(tx *sql.Tx, q store.Queries) error {
		turn, owed, err := q.Settle(ctx, a.lease, end)
		if err == nil && record.Verdict != "" {
			err = q.AddReview(ctx, record)
		}
		if err == nil && owed {
			_, err = a.enqueue(ctx, tx, turn, next)
		}
		if err == nil && failure == nil {
			err = a.releaseOthers(ctx, tx, q)
		}
		return err
	})
	if err == nil && record.Verdict != "" {
		a.metrics.reviews.count(record.Verdict)
		a.metrics.duration.observe(took)
	}
	return err
}

// releaseOthers reviews again the requests that shared a head with this one, if it held them up and has now left.
func (a *attempt) releaseOthers(ctx context.Context, tx *sql.Tx, q store.Queries) error {
	before := a.lease.Reviewed
	head := cmp.Or(before.Head, a.request.Head)
	if a.stale {
		// The request left during a review, for whose length the status may have been suspended.
		head = a.request.Head
	} else if before.Status.State == "" || before.Status.State == forge.Success ||
		a.request.Open && a.request.Head == head {
		return nil
	}
	others, err := q.WithHead(ctx, a.lease.Repo, head)
	others = slices.DeleteFunc(others, func(other store.Request) bool { return other.Ref == a.lease.Ref })
	return errors.Join(err, a.askEach(ctx, tx, q, others, wish{urgency: store.Forced}))
}
