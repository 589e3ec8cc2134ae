package store

import (
	"context"
	"time"
)

// Alerting says whether a sighting alerts the operator. Each issue does so once at most.
type Alerting int

// The ways.
const (
	NoAlert Alerting = iota
	AlertAsNew
	// AlertAsBacklog is for what a repository's first scan finds, which may be years old.
	AlertAsBacklog
	// AlertWaived uses up the issue's one alert without sending it.
	AlertWaived
)

// raise is in the transaction that stores the issue, so that no alert is lost to a kill.
func (q Queries) raise(ctx context.Context, id int64, how Alerting) error {
	state, backlog := "owed", 0
	switch how {
	case AlertWaived:
		state = "waived"
	case AlertAsBacklog:
		backlog = 1
	}
	return q.exec(ctx, `
INSERT INTO vetdiff_alerts (issue, backlog, due_at, state) VALUES ($1, $2, 0, $3) ON CONFLICT DO NOTHING`,
		id, backlog, state)
}

// Alert is one that has not been delivered.
type Alert struct {
	Issue    int64
	Backlog  bool
	Attempts int
}

func (a *Alert) fields() []any { return []any{&a.Issue, &a.Backlog, &a.Attempts} }

// ClaimAlert takes the alert that has been due longest, and keeps other instances from it for that long.
func (q Queries) ClaimAlert(ctx context.Context, length time.Duration) (alert Alert, claimed bool, err error) {
	const due = `state = 'owed' AND due_at <= $1`
	claimed, err = found(q.db.QueryRowContext(ctx, `
UPDATE vetdiff_alerts SET due_at = $2, attempts = attempts + 1, failure = ''
WHERE `+due+` AND issue = (SELECT issue FROM vetdiff_alerts WHERE `+due+` ORDER BY backlog, due_at, issue LIMIT 1)
RETURNING issue, backlog, attempts`, now(), now()+length.Milliseconds()).Scan(alert.fields()...))
	return alert, claimed, err
}

// AlertSent ends an alert.
func (q Queries) AlertSent(ctx context.Context, alert Alert) error {
	return q.exec(ctx, `UPDATE vetdiff_alerts SET state = 'sent', failure = '' WHERE issue = $1`, alert.Issue)
}

// AlertFailed plans the next attempt.
func (q Queries) AlertFailed(ctx context.Context, alert Alert, failure string, wait time.Duration) error {
	return q.exec(ctx, `UPDATE vetdiff_alerts SET failure = $2, due_at = $3 WHERE issue = $1`,
		alert.Issue, failure, now()+wait.Milliseconds())
}

// HurryAlerts makes the alerts that failed due at once.
func (q Queries) HurryAlerts(ctx context.Context) error {
	return q.exec(ctx, `UPDATE vetdiff_alerts SET due_at = 0, failure = '' WHERE state = 'owed' AND failure <> ''`)
}

// OwedAlerts counts those that are not delivered, and gives the cause if one has failed.
func (q Queries) OwedAlerts(ctx context.Context) (count int, failure string, err error) {
	err = q.db.QueryRowContext(ctx,
		`SELECT COUNT(*), COALESCE(MAX(failure), '') FROM vetdiff_alerts WHERE state = 'owed'`).
		Scan(&count, &failure)
	return count, failure, err
}
