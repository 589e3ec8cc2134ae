package store

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river/rivermigrate"
)

// migrationLock is any number that other users of the database are unlikely to lock.
const migrationLock = 0x76657464696666

// migrations are applied in order, once. Add to the end, and never edit one that was released.
func migrations() []string {
	return []string{`
CREATE TABLE vetdiff_requests (
  repo             TEXT NOT NULL,
  number           BIGINT NOT NULL,
  asked            BIGINT NOT NULL DEFAULT 1,
  answered         BIGINT NOT NULL DEFAULT 0,
  forced           BIGINT NOT NULL DEFAULT 0,
  asked_at         BIGINT NOT NULL,
  wanted_head      TEXT NOT NULL,
  reviewed_head    TEXT NOT NULL DEFAULT '',
  reviewed_basis   TEXT NOT NULL DEFAULT '',
  turn             BIGINT NOT NULL,
  checked_at       BIGINT NOT NULL,
  lease_holder     TEXT NOT NULL DEFAULT '',
  lease_until      BIGINT NOT NULL DEFAULT 0,
  failure          TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (repo, number)
);
CREATE INDEX vetdiff_requests_owed ON vetdiff_requests (checked_at) WHERE asked > answered;
CREATE TABLE vetdiff_repositories (repo TEXT PRIMARY KEY);
CREATE TABLE vetdiff_reviews (
  repo TEXT NOT NULL, number BIGINT NOT NULL, head TEXT NOT NULL,
  verdict TEXT NOT NULL, summary TEXT NOT NULL, duration BIGINT NOT NULL, finished_at BIGINT NOT NULL
);
CREATE INDEX vetdiff_reviews_finished ON vetdiff_reviews (finished_at);
CREATE TABLE vetdiff_bookings (name TEXT PRIMARY KEY, booked_until BIGINT NOT NULL);
CREATE TABLE vetdiff_spending (day TEXT PRIMARY KEY, tokens BIGINT NOT NULL);`, `
ALTER TABLE vetdiff_requests ADD COLUMN target TEXT NOT NULL DEFAULT '';
ALTER TABLE vetdiff_requests ADD COLUMN target_tip TEXT NOT NULL DEFAULT '';
ALTER TABLE vetdiff_requests ADD COLUMN footing TEXT NOT NULL DEFAULT '';
ALTER TABLE vetdiff_requests ADD COLUMN status_state TEXT NOT NULL DEFAULT '';
ALTER TABLE vetdiff_requests ADD COLUMN status_text TEXT NOT NULL DEFAULT '';
ALTER TABLE vetdiff_requests ADD COLUMN merge_group TEXT NOT NULL DEFAULT '';
DELETE FROM vetdiff_requests WHERE repo = '';`, `
CREATE TABLE vetdiff_issues (
  id         BIGINT PRIMARY KEY,
  repo       TEXT NOT NULL,
  stem       TEXT NOT NULL,
  path       TEXT NOT NULL,
  rule       TEXT NOT NULL,
  pack       TEXT NOT NULL,
  severity   BIGINT NOT NULL,
  state      TEXT NOT NULL,
  author     TEXT NOT NULL,
  request    BIGINT NOT NULL,
  changed    BIGINT NOT NULL
);
CREATE UNIQUE INDEX vetdiff_issues_place ON vetdiff_issues (repo, stem, path);
CREATE INDEX vetdiff_issues_repo ON vetdiff_issues (repo, id, state, severity, rule, pack);
CREATE INDEX vetdiff_issues_rule ON vetdiff_issues (rule, id, state, severity);
CREATE INDEX vetdiff_issues_pack ON vetdiff_issues (pack, id, state, severity);
CREATE INDEX vetdiff_issues_author ON vetdiff_issues (author, id, state, severity);
CREATE INDEX vetdiff_issues_state ON vetdiff_issues (state, id, severity);
CREATE INDEX vetdiff_issues_severity ON vetdiff_issues (severity, id, state);
CREATE INDEX vetdiff_issues_dismissed ON vetdiff_issues (changed) WHERE state = 'dismissed';
CREATE TABLE vetdiff_details (
  issue BIGINT PRIMARY KEY, content TEXT NOT NULL, seen_at TEXT NOT NULL, changed_by TEXT NOT NULL, reason TEXT NOT NULL
);
CREATE TABLE vetdiff_sightings (
  issue BIGINT NOT NULL, source BIGINT NOT NULL, repo TEXT NOT NULL, commit_id TEXT NOT NULL,
  ignored TEXT NOT NULL, merged_at BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (issue, source)
);
CREATE INDEX vetdiff_sightings_source ON vetdiff_sightings (repo, source);
CREATE TABLE vetdiff_dismissals (
  issue BIGINT NOT NULL, request BIGINT NOT NULL, repo TEXT NOT NULL, account TEXT NOT NULL, reason TEXT NOT NULL,
  lasting BIGINT NOT NULL,
  PRIMARY KEY (issue, request)
);
CREATE INDEX vetdiff_dismissals_repo ON vetdiff_dismissals (repo, request);
CREATE TABLE vetdiff_history (
  issue BIGINT NOT NULL, changed BIGINT NOT NULL, state TEXT NOT NULL, account TEXT NOT NULL, reason TEXT NOT NULL,
  PRIMARY KEY (issue, changed)
);
CREATE TABLE vetdiff_counts (
  repo TEXT NOT NULL, rule TEXT NOT NULL, pack TEXT NOT NULL, severity BIGINT NOT NULL,
  open BIGINT NOT NULL, fixed BIGINT NOT NULL, dismissed BIGINT NOT NULL,
  PRIMARY KEY (repo, rule, severity)
);
CREATE TABLE vetdiff_trend (
  day TEXT NOT NULL, severity BIGINT NOT NULL, repo TEXT NOT NULL, opened BIGINT NOT NULL,
  PRIMARY KEY (day, severity, repo)
);
CREATE TABLE vetdiff_scans (repo TEXT PRIMARY KEY, scanned_at BIGINT NOT NULL DEFAULT 0,
progress TEXT NOT NULL DEFAULT '{}',
  gap TEXT NOT NULL DEFAULT '');
CREATE TABLE vetdiff_pushes (repo TEXT NOT NULL, commit_id TEXT NOT NULL, PRIMARY KEY (repo, commit_id));
CREATE TABLE vetdiff_alerts (
  issue BIGINT PRIMARY KEY, backlog BIGINT NOT NULL, attempts BIGINT NOT NULL DEFAULT 0, due_at BIGINT NOT NULL,
  state TEXT NOT NULL, failure TEXT NOT NULL DEFAULT ''
);
CREATE INDEX vetdiff_alerts_due ON vetdiff_alerts (due_at) WHERE state = 'owed';
CREATE TABLE vetdiff_previews (
  repo TEXT NOT NULL, number BIGINT NOT NULL, made_at BIGINT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (repo, number)
);`,
	}
}

func (s *Store) migrate(ctx context.Context, steps []string) error {
	if s.Shared {
		// Instances that start together take turns.
		lock, err := s.DB.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = lock.Rollback() }()
		if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(migrationLock)); err != nil {
			return err
		}
	}
	river, err := rivermigrate.New(s.Driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := river.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	return s.InTx(ctx, func(tx *sql.Tx, q Queries) error {
		const create = `CREATE TABLE IF NOT EXISTS vetdiff_migrations (version BIGINT PRIMARY KEY)`
		if err := q.exec(ctx, create); err != nil {
			return err
		}
		var applied int
		if err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM vetdiff_migrations`).Scan(&applied); err != nil {
			return err
		}
		if applied > len(steps) {
			return fmt.Errorf("it was made by a newer vetdiff (schema %d, and this one knows %d)", applied, len(steps))
		}
		for version := applied; version < len(steps); version++ {
			step := fmt.Sprintf("%s INSERT INTO vetdiff_migrations VALUES (%d)", steps[version], version+1)
			if err := q.exec(ctx, step); err != nil {
				return err
			}
		}
		return nil
	})
}
