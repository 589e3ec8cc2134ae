package store

import (
	"context"
	"errors"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// Review is a finished review.
type Review struct {
	forge.Ref
	Head, Verdict, Summary string
	Duration               time.Duration
	FinishedAt             time.Time
}

// AddReview records a review that has just finished.
func (q Queries) AddReview(ctx context.Context, r Review) error {
	return q.exec(ctx, `INSERT INTO vetdiff_reviews VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		r.Repo, r.Number, r.Head, r.Verdict, r.Summary, int64(r.Duration), now())
}

// RecentReviews returns the newest first.
func (q Queries) RecentReviews(ctx context.Context, limit int) ([]Review, error) {
	return list(ctx, q, func(r *Review) []any {
		return []any{&r.Repo, &r.Number, &r.Head, &r.Verdict, &r.Summary, &r.Duration, moment{&r.FinishedAt}}
	}, `
SELECT repo, number, head, verdict, summary, duration, finished_at FROM vetdiff_reviews
ORDER BY finished_at DESC LIMIT $1`, limit)
}

// Request is what the service knows of one.
type Request struct {
	forge.Ref
	WantedHead    string
	Reviewed      Reviewed
	Owed, Running bool
	Failure       string
	AskedAt       time.Time
}

func (q Queries) requests(ctx context.Context, which string, arguments ...any) ([]Request, error) {
	return list(ctx, q, func(r *Request) []any {
		return append([]any{&r.Repo, &r.Number, &r.WantedHead, &r.Owed, &r.Running, &r.Failure, moment{&r.AskedAt}},
			r.Reviewed.fields()...)
	}, `SELECT repo, number, wanted_head, asked > answered, lease_until > $1, failure, asked_at, `+reviewedColumns+`
FROM vetdiff_requests WHERE `+which, append([]any{now()}, arguments...)...)
}

// Queue returns the requests that are owed a review, running ones first.
func (q Queries) Queue(ctx context.Context, limit int) ([]Request, error) {
	return q.requests(ctx, `asked > answered ORDER BY lease_until DESC, asked_at LIMIT $2`, limit)
}

// Failures returns the requests whose review was given up, newest first.
func (q Queries) Failures(ctx context.Context, limit int) ([]Request, error) {
	return q.requests(ctx, `asked = answered AND failure <> '' ORDER BY asked_at DESC LIMIT $2`, limit)
}

// RequestsOf returns all that are known of a repository.
func (q Queries) RequestsOf(ctx context.Context, repo string) ([]Request, error) {
	return q.requests(ctx, `repo = $2`, repo)
}

// Troubled returns the requests whose last attempt failed, whether or not another is planned.
func (q Queries) Troubled(ctx context.Context) ([]Request, error) {
	return q.requests(ctx, `failure <> ''`)
}

// Targeting returns the open requests that may lead into the branch. One in its first review has no target yet.
func (q Queries) Targeting(ctx context.Context, repo, branch string) ([]Request, error) {
	return q.requests(ctx, `repo = $2 AND number > 0 AND (target = $3 OR lease_until > $1)`, repo, branch)
}

// WithHead returns the open requests that were last reviewed at the commit.
func (q Queries) WithHead(ctx context.Context, repo, head string) ([]Request, error) {
	return q.requests(ctx, `repo = $2 AND number > 0 AND reviewed_head = $3`, repo, head)
}

// Unreviewed returns the numbers of a repository's requests whose review failed.
func (q Queries) Unreviewed(ctx context.Context, repo string) ([]int, error) {
	return list(ctx, q, func(number *int) []any { return []any{number} },
		`SELECT number FROM vetdiff_requests WHERE repo = $1 AND failure <> '' AND reviewed_head = ''`, repo)
}

// Owed counts the requests that are owed a review, and the repositories that are owed a scan.
func (q Queries) Owed(ctx context.Context) (reviews, scans int, err error) {
	err = q.db.QueryRowContext(ctx, `
SELECT COUNT(NULLIF(number, 0)), COUNT(*) - COUNT(NULLIF(number, 0)) FROM vetdiff_requests WHERE asked > answered`).
		Scan(&reviews, &scans)
	return reviews, scans, err
}

// AddRepository makes a repository known, and reports whether it is new.
func (q Queries) AddRepository(ctx context.Context, repo string) (added bool, _ error) {
	return found(q.db.QueryRowContext(ctx,
		`INSERT INTO vetdiff_repositories VALUES ($1) ON CONFLICT DO NOTHING RETURNING repo`, repo).
		Scan(new(string)))
}

// ForgetRepository makes it unknown until its next delivery.
func (q Queries) ForgetRepository(ctx context.Context, repo string) error {
	return q.exec(ctx, `DELETE FROM vetdiff_repositories WHERE repo = $1`, repo)
}

// Repositories lists the known ones.
func (q Queries) Repositories(ctx context.Context) ([]string, error) {
	return list(ctx, q, func(repo *string) []any { return []any{repo} },
		`SELECT repo FROM vetdiff_repositories ORDER BY repo`)
}

// Prune deletes what is older than that, but no issue.
// An open request keeps its row, so that its closing is noticed.
func (q Queries) Prune(ctx context.Context, before time.Time) error {
	return errors.Join(
		q.exec(ctx, `DELETE FROM vetdiff_reviews WHERE finished_at < $1`, before.UnixMilli()),
		q.exec(ctx, `
DELETE FROM vetdiff_requests WHERE asked = answered AND checked_at < $1 AND (target = '' OR number < 0)`,
			before.UnixMilli()),
		q.exec(ctx, `DELETE FROM vetdiff_previews WHERE made_at < $1`, before.UnixMilli()),
		q.exec(ctx, `DELETE FROM vetdiff_trend WHERE day < $1`, day(before)),
		q.exec(ctx, `DELETE FROM vetdiff_bookings WHERE booked_until < $1`, before.UnixMilli()),
		q.exec(ctx, `DELETE FROM vetdiff_spending WHERE day < $1`, day(before)),
	)
}
