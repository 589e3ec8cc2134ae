package webhook

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

const (
	// maxAttempts with the default back-off outlasts four minutes of a forge's trouble. The catch-up covers more.
	maxAttempts = 8
	// postingLimit is what a job gets beyond the review's own limit.
	postingLimit = 10 * time.Minute
	// choresQueue keeps commands and the catch-up from waiting behind reviews.
	choresQueue = "chores"
	// scansQueue has few workers of its own, so that no scan takes a review's place.
	scansQueue  = "scans"
	scanWorkers = 2
	// unhurried is the priority of catching up, which gives way to requests that people are waiting for.
	unhurried = 2
)

type reviewJob struct{ store.Turn }

func (reviewJob) Kind() string { return "review" }

type commandJob struct {
	forge.Ref
	User forge.User
}

func (commandJob) Kind() string                 { return "command" }
func (commandJob) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: choresQueue} }

type catchUpJob struct{}

func (catchUpJob) Kind() string { return "catch-up" }
func (catchUpJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: choresQueue, MaxAttempts: 3}
}

func (s *service) newQueue() (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.work))
	river.AddWorker(workers, river.WorkFunc(s.obey))
	river.AddWorker(workers, river.WorkFunc(s.catchUp))
	catchUp := func() (river.JobArgs, *river.InsertOpts) { return catchUpJob{}, nil }
	return river.NewClient(s.store.Driver, &river.Config{
		Workers: workers,
		Queues: map[string]river.QueueConfig{
			river.QueueDefault: {MaxWorkers: s.Workers}, choresQueue: {MaxWorkers: 3},
			scansQueue: {MaxWorkers: scanWorkers},
		},
		PeriodicJobs: []*river.PeriodicJob{
			river.NewPeriodicJob(river.PeriodicInterval(s.Timing.CatchUp), catchUp, nil),
		},
		MaxAttempts: maxAttempts,
		RetryPolicy: doubling(s.Timing.FirstRetry),
		JobTimeout:  s.Timing.scanLimit() + postingLimit,
		// A running job whose request has had a new turn does nothing once it is rescued.
		RescueStuckJobsAfter:        2 * (s.Timing.scanLimit() + postingLimit),
		SoftStopTimeout:             s.Timing.Grace,
		FetchCooldown:               10 * time.Millisecond,
		FetchPollInterval:           200 * time.Millisecond,
		CompletedJobRetentionPeriod: time.Hour,
		Logger:                      slog.New(warningsOnly{s.Log.Handler()}),
	})
}

// doubling is a back-off that starts at its own length.
type doubling time.Duration

func (first doubling) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(time.Duration(first) << (job.Attempt - 1))
}

// warningsOnly leaves River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// wish is a reason to look at a request.
type wish struct {
	forge.Ref
	store.Version
	urgency  store.Urgency
	priority int
}

func (s *service) ask(ctx context.Context, tx *sql.Tx, q store.Queries, w wish) error {
	turn, needsJob, err := q.Ask(ctx, w.Ref, w.Version, w.urgency)
	if needsJob {
		_, err = s.enqueue(ctx, tx, turn, river.InsertOpts{Priority: w.priority})
	}
	return err
}

// askEach makes the same wish for each of the requests.
func (s *service) askEach(ctx context.Context, tx *sql.Tx, q store.Queries, requests []store.Request, w wish) error {
	for _, request := range requests {
		w.Ref = request.Ref
		if err := s.ask(ctx, tx, q, w); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) askNow(ctx context.Context, w wish) error {
	return s.store.InTx(ctx, func(tx *sql.Tx, q store.Queries) error { return s.ask(ctx, tx, q, w) })
}

// enqueue adds the turn's job unless it has one that is not over, and returns the job.
func (s *service) enqueue(
	ctx context.Context, tx *sql.Tx, turn store.Turn, options river.InsertOpts,
) (*rivertype.JobRow, error) {
	if store.IsScan(turn.Ref) {
		options.Queue = scansQueue
	}
	options.UniqueOpts = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning,
		rivertype.JobStateScheduled,
	}}
	result, err := s.queue.InsertTx(ctx, tx, reviewJob{turn}, &options)
	if err != nil {
		return nil, err
	}
	return result.Job, nil
}

// sweep makes sure that each request that is owed a review has a living job.
func (s *service) sweep(ctx context.Context) error {
	return s.store.InTx(ctx, func(tx *sql.Tx, q store.Queries) error {
		turns, err := q.Unattended(ctx, s.Timing.Lease)
		for _, turn := range turns {
			job, err := s.enqueue(ctx, tx, turn, river.InsertOpts{})
			if err == nil && job.State == rivertype.JobStateRunning && time.Since(*job.AttemptedAt) > s.Timing.Lease {
				s.Log.Warn("resuming a review whose worker died", "request", turn.Ref)
				if turn, err = q.SkipTurn(ctx, turn); err == nil {
					_, err = s.enqueue(ctx, tx, turn, river.InsertOpts{})
				}
			}
			if err != nil {
				return err
			}
		}
		return err
	})
}
