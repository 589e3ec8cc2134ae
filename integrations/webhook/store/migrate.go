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
DELETE FROM vetdiff_requests WHERE repo = '';`,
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
		if err := q.exec(ctx, `CREATE TABLE IF NOT EXISTS vetdiff_migrations (version BIGINT PRIMARY KEY)`); err != nil {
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
			if err := q.exec(ctx, fmt.Sprintf("%s INSERT INTO vetdiff_migrations VALUES (%d)", steps[version], version+1)); err != nil {
				return err
			}
		}
		return nil
	})
}
