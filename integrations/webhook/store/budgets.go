package store

import (
	"context"
	"time"
)

// Book implements forge.Ledger.
func (q Queries) Book(
	ctx context.Context, name string, from time.Time, length time.Duration,
) (end time.Time, err error) {
	err = q.db.QueryRowContext(ctx, `
INSERT INTO vetdiff_bookings AS b VALUES ($1, $2)
ON CONFLICT (name) DO UPDATE SET booked_until = CASE WHEN b.booked_until + $3 > $2 THEN b.booked_until + $3 ELSE $2 END
RETURNING booked_until`, name, from.Add(length).UnixMilli(), length.Milliseconds()).Scan(moment{&end})
	return end, err
}

// BookedUntil implements forge.Ledger.
func (q Queries) BookedUntil(ctx context.Context, name string) (end time.Time, err error) {
	_, err = found(q.db.QueryRowContext(ctx, `SELECT booked_until FROM vetdiff_bookings WHERE name = $1`,
		name).Scan(moment{&end}))
	return end, err
}

// ReserveTokens sets a model's tokens aside from that day's allowance, if they all fit.
func (q Queries) ReserveTokens(ctx context.Context, on time.Time, tokens, allowance int) (bool, error) {
	if tokens > allowance {
		return false, nil
	}
	return found(q.db.QueryRowContext(ctx, `
INSERT INTO vetdiff_spending AS s VALUES ($1, $2)
ON CONFLICT (day) DO UPDATE SET tokens = s.tokens + $2 WHERE s.tokens + $2 <= $3
RETURNING tokens`, day(on), tokens, allowance).Scan(new(int)))
}

// ReturnTokens gives back what a review did not use.
func (q Queries) ReturnTokens(ctx context.Context, on time.Time, tokens int) error {
	return q.exec(ctx, `UPDATE vetdiff_spending SET tokens = tokens - $2 WHERE day = $1`, day(on), tokens)
}

func day(on time.Time) string { return on.UTC().Format(time.DateOnly) }
