package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/review/report"
)

// Operator is the account of a dismissal from the pages, where the admin token is all that is known of the person.
const Operator = "the operator"

// setDismissal makes the request's dismissal of an issue what its last review found.
func (q Queries) setDismissal(ctx context.Context, id int64, repo string, request Source, d *report.Dismissal) error {
	if d == nil {
		return q.exec(ctx, `DELETE FROM vetdiff_dismissals WHERE issue = $1 AND request = $2 AND lasting = 0`, id,
			int64(request))
	}
	return q.exec(ctx, `
INSERT INTO vetdiff_dismissals VALUES ($1, $2, $3, $4, $5, 0) ON CONFLICT (issue, request)
DO UPDATE SET account = $4, reason = $5`,
		id, int64(request), repo, Text(d.By), Text(d.Reason))
}

// DismissAsOperator dismisses an issue for good, or with an empty reason takes that back.
func (s *Store) DismissAsOperator(ctx context.Context, issue Issue, reason string) error {
	return inBatches(ctx, s, issue.Repository, []int64{issue.ID}, func(q Queries, id int64) error {
		err := q.exec(ctx, `DELETE FROM vetdiff_dismissals WHERE issue = $1 AND request = 0`, id)
		if err == nil && reason != "" {
			err = q.exec(ctx, `INSERT INTO vetdiff_dismissals VALUES ($1, 0, $2, $3, $4, 1)`, id, issue.Repository,
				Operator, Text(reason))
		}
		return errors.Join(err, q.restate(ctx, id, 0, Operator, ""))
	})
}

// LastingDismissals returns those that hold in every request: the operator's, and those of merged requests.
func (q Queries) LastingDismissals(ctx context.Context, repo string) ([]report.Dismissal, error) {
	return list(ctx, q, func(d *report.Dismissal) []any { return []any{&d.Stem, &d.Path, &d.By, &d.Reason} }, `
SELECT i.stem, i.path, d.account, d.reason FROM vetdiff_dismissals d JOIN vetdiff_issues i ON i.id = d.issue
WHERE d.repo = $1 AND d.lasting = 1 ORDER BY d.issue, d.request`, repo)
}

// Merge keeps a merged request's sightings until a scan has seen the merge, so that no issue is fixed in between.
func (q Queries) Merge(ctx context.Context, request forge.Ref) error {
	return errors.Join(
		q.exec(ctx, `UPDATE vetdiff_dismissals SET lasting = 1 WHERE repo = $1 AND request = $2`, request.Repo,
			request.Number),
		q.exec(ctx, `UPDATE vetdiff_sightings SET merged_at = $3 WHERE repo = $1 AND source = $2`, request.Repo,
			request.Number, now()))
}

// Abandon drops what a request saw, when it is closed without a merge.
func (s *Store) Abandon(ctx context.Context, request forge.Ref, by string) error {
	return s.Record(ctx, Survey{
		Repo: request.Repo, Source: Source(request.Number), Covers: func(string, string) bool { return true },
		By: by, Reason: fmt.Sprintf("request %d was closed without a merge", request.Number),
	})
}

// MergedBefore returns the sightings of the requests that were merged before a scan began.
func (q Queries) MergedBefore(ctx context.Context, repo string, began time.Time) ([]Seen, error) {
	return q.sightings(ctx, `s.repo = $1 AND s.source > 0 AND s.merged_at BETWEEN 1 AND $2`, repo, began.UnixMilli())
}

// HandOver drops the sightings of merged requests, once the survey of the default branch is recorded.
// Those that it did not look for pass to the default branch, so that they do not count as fixed.
func (s *Store) HandOver(ctx context.Context, survey Survey, merged []Seen) error {
	return inBatches(ctx, s, survey.Repo, merged, func(q Queries, each Seen) error {
		if why := survey.whyUnseen(each); why != "" || !survey.Covers(each.Rule, each.Path) {
			if err := q.exec(ctx, `INSERT INTO vetdiff_sightings VALUES ($1, $2, $3, '', $4, 0) ON CONFLICT DO NOTHING`,
				each.ID, DefaultBranch, survey.Repo, Text(why)); err != nil {
				return err
			}
		}
		return q.lapse(ctx, each, survey.By, "its request was merged, and the default branch does not have it")
	})
}
