package store

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// ErrLeaseLost says that another worker may have taken the request over.
var ErrLeaseLost = errors.New("the lease on the request was lost")

// Turn names the one job that may work on a request. A job of an earlier turn does nothing.
type Turn struct {
	forge.Ref
	Turn int64
}

// Version is what a review depends on. Basis stands for all of that but the head.
type Version struct{ Head, Basis string }

// Reviewed is what the last review of a request saw and left.
type Reviewed struct {
	Version
	// Target is the branch, and Tip its commit when it was last fetched.
	Target, Tip string
	// Footing digests all that the verdict takes from the target. Most moves of the tip leave it as it is.
	Footing string
	// Status is the request's own verdict as it was posted, if it was.
	Status forge.Status
}

const reviewedColumns = `reviewed_head, reviewed_basis, target, target_tip, footing, status_state, status_text`

func (r *Reviewed) fields() []any {
	return []any{&r.Head, &r.Basis, &r.Target, &r.Tip, &r.Footing, &r.Status.State, &r.Status.Description}
}

// Urgency says how much an Ask insists.
type Urgency int

// The urgencies.
const (
	// IfChanged asks for a review only if something that it depends on has changed.
	IfChanged Urgency = iota
	// Forced asks for a review whatever was reviewed before.
	Forced
	// AtOnce is IfChanged without the wait for a job that was put off.
	AtOnce
)

// Ask notes that a request may need a review, and returns its turn. A request is owed one while asked exceeds
// answered. Nothing is owed for a version that was reviewed, unless it is forced. The turn needs a job only if
// it is new or was not owed before, so a repeated delivery costs one statement.
//
// A first turn is the time, so that no job outlives a pruned row and matches the next. A new
// head or a forced review starts a new turn, so as not to wait for a job that was put off.
func (q Queries) Ask(
	ctx context.Context, ref forge.Ref, version Version, urgency Urgency,
) (_ Turn, needsJob bool, _ error) {
	const newTurn = `r.lease_until < $6 AND ($5 > 0 OR $3 <> '' AND r.wanted_head <> $3)`
	turn := Turn{Ref: ref}
	_, err := found(q.db.QueryRowContext(ctx, `
INSERT INTO vetdiff_requests AS r (repo, number, wanted_head, forced, asked_at, checked_at, turn) 
VALUES ($1, $2, $3, $5 % 2, $6, $6, $6)
ON CONFLICT (repo, number) DO UPDATE SET
  asked = r.asked + 1, asked_at = $6, wanted_head = CASE WHEN $3 = '' THEN r.wanted_head ELSE $3 END,
  forced = CASE WHEN $5 = 1 THEN r.asked + 1 ELSE r.forced END,
  turn = CASE WHEN `+newTurn+` THEN r.turn + 1 ELSE r.turn END,
  checked_at = CASE WHEN `+newTurn+` THEN $6 ELSE r.checked_at END
WHERE $5 > 0 OR $3 = '' OR r.asked > r.answered OR r.reviewed_head <> $3 OR r.reviewed_basis <> $4
RETURNING turn, asked = answered + 1 OR checked_at = $6`, ref.Repo, ref.Number, version.Head, version.Basis,
		int(urgency), now()).Scan(&turn.Turn, &needsJob))
	return turn, needsJob, err
}

// Lease is the sole right to work on a request, with what was asked when it was taken.
type Lease struct {
	Turn
	WantedHead string
	AskedAt    time.Time
	Reviewed   Reviewed
	Forced     bool

	holder string
	asked  int64
}

// Claim takes the lease if the turn is the present one, a review is owed and nobody holds it.
func (q Queries) Claim(ctx context.Context, turn Turn, length time.Duration) (Lease, bool, error) {
	lease := Lease{Turn: turn, holder: rand.Text()}
	claimed, err := found(q.db.QueryRowContext(ctx, `
UPDATE vetdiff_requests SET lease_holder = $4, lease_until = $6
WHERE repo = $1 AND number = $2 AND turn = $3 AND asked > answered AND lease_until < $5
RETURNING asked, asked_at, wanted_head, forced > answered, `+reviewedColumns,
		turn.Repo, turn.Number, turn.Turn, lease.holder, now(), now()+length.Milliseconds(),
	).Scan(append([]any{&lease.asked, moment{&lease.AskedAt}, &lease.WantedHead, &lease.Forced},
		lease.Reviewed.fields()...)...))
	return lease, claimed, err
}

// Renew extends the lease.
func (q Queries) Renew(ctx context.Context, lease Lease, length time.Duration) error {
	_, _, err := q.underLease(ctx, lease, `lease_until = $4`, now()+length.Milliseconds())
	return err
}

// Suspend notes that the head's status is pending, so that only a finished review, or the request's closing, ends that.
func (q Queries) Suspend(ctx context.Context, lease Lease, head string) error {
	_, _, err := q.underLease(ctx, lease, `reviewed_head = $4, footing = '', status_state = $5`, head, forge.Pending)
	return err
}

// Release gives the lease up with the review still owed, for the same job to try again.
func (q Queries) Release(ctx context.Context, lease Lease, failure string) error {
	_, _, err := q.underLease(ctx, lease, `lease_holder = '', lease_until = 0, checked_at = $4, failure = $5`,
		now(), failure)
	return err
}

// Settlement is how a turn ended.
type Settlement struct {
	Reviewed Reviewed
	// Failure is set if the review was given up.
	Failure string
	// Again keeps a look at the request owed.
	Again bool
}

// Settle ends the turn. owed says that the next must be enqueued, as after a push during the review.
func (q Queries) Settle(ctx context.Context, lease Lease, s Settlement) (next Turn, owed bool, err error) {
	again := 0
	if s.Again {
		again = 1
	}
	return q.underLease(ctx, lease, `lease_holder = '', lease_until = 0, turn = turn + 1, checked_at = $4,
  answered = $5, asked = asked + $6, failure = $7, (`+reviewedColumns+`) = ($8, $9, $10, $11, $12, $13, $14)`,
		append([]any{now(), lease.asked, again, s.Failure}, s.Reviewed.fields()...)...)
}

func (q Queries) underLease(
	ctx context.Context, lease Lease, changes string, args ...any,
) (turn Turn, owed bool, _ error) {
	turn.Ref = lease.Ref
	held, err := found(q.db.QueryRowContext(ctx,
		`UPDATE vetdiff_requests SET `+changes+` WHERE repo = $1 AND number = $2 AND lease_holder = $3
RETURNING turn, asked > answered`,
		append([]any{lease.Repo, lease.Number, lease.holder}, args...)...).Scan(&turn.Turn, &owed))
	if err == nil && !held {
		err = ErrLeaseLost
	}
	return turn, owed, err
}

// Unattended returns some requests that are owed a review, that nobody holds and that nobody
// has checked on for that long. It notes that they are being checked on.
func (q Queries) Unattended(ctx context.Context, length time.Duration) ([]Turn, error) {
	const unattended = `asked > answered AND lease_until < $1 AND checked_at < $2`
	return list(ctx, q, func(t *Turn) []any { return []any{&t.Repo, &t.Number, &t.Turn} }, `
UPDATE vetdiff_requests SET checked_at = $1 WHERE `+unattended+` AND (repo, number) IN (
  SELECT repo, number FROM vetdiff_requests WHERE `+unattended+` ORDER BY lease_until DESC, checked_at LIMIT 25)
RETURNING repo, number, turn`, now(), now()-length.Milliseconds())
}

// SkipTurn gives up on a turn whose worker died.
func (q Queries) SkipTurn(ctx context.Context, turn Turn) (Turn, error) {
	err := q.db.QueryRowContext(ctx, `
UPDATE vetdiff_requests SET turn = turn + 1, lease_holder = '' WHERE repo = $1 AND number = $2 RETURNING turn`,
		turn.Repo, turn.Number).Scan(&turn.Turn)
	return turn, err
}

func now() int64 { return time.Now().UnixMilli() }

// moment scans a stored time.
type moment struct{ time *time.Time }

func (m moment) Scan(value any) error {
	milliseconds, ok := value.(int64)
	if !ok {
		return errors.New("a stored time is not a number")
	}
	*m.time = time.UnixMilli(milliseconds)
	return nil
}
