package forge

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/vetdiff/vetdiff/integrations/retry"
)

// Limit is the most writes that a forge takes in any period.
type Limit struct {
	Writes int
	Period time.Duration
}

// Ledger keeps, for each name, the time until which it is booked. Instances of the service share one.
type Ledger interface {
	// Book adds a stretch that begins at from, or when the last one ends if that is later, and returns its end.
	Book(ctx context.Context, name string, from time.Time, length time.Duration) (time.Time, error)
	BookedUntil(ctx context.Context, name string) (time.Time, error)
}

// Budget paces everything that is done with one token.
type Budget struct {
	Ledger      Ledger
	Account     string
	Limits      []Limit
	LongestWait time.Duration
}

// Rest stops all use of the token until then.
func (b Budget) Rest(ctx context.Context, until time.Time) error {
	_, err := b.Ledger.Book(ctx, b.Account, until, 0)
	return err
}

// Wait returns when a call may go out.
func (b Budget) Wait(ctx context.Context, write bool) error {
	rested, err := b.Ledger.BookedUntil(ctx, b.Account)
	if err != nil {
		return err
	}
	if err := b.sleepUntil(ctx, rested); err != nil || !write {
		return err
	}
	for _, limit := range b.Limits {
		if err := b.spend(ctx, limit); err != nil {
			return err
		}
	}
	return nil
}

// spend lets half of a limit go at once and spreads the other half, so that no period holds more.
func (b Budget) spend(ctx context.Context, limit Limit) error {
	name := fmt.Sprintf("%s writes in %s", b.Account, limit.Period)
	booked, err := b.Ledger.BookedUntil(ctx, name)
	if err != nil {
		return err
	}
	if free := booked.Add(-limit.Period); time.Until(free) > b.LongestWait {
		return &RateLimitError{free}
	}
	end, err := b.Ledger.Book(ctx, name, time.Now(), limit.Period/time.Duration(limit.Writes/2))
	if err != nil {
		return err
	}
	return retry.Sleep(ctx, time.Until(end.Add(-limit.Period)))
}

func (b Budget) sleepUntil(ctx context.Context, then time.Time) error {
	if time.Until(then) > b.LongestWait {
		return &RateLimitError{then}
	}
	return retry.Sleep(ctx, time.Until(then))
}

type memoryLedger struct {
	mu     sync.Mutex
	booked map[string]time.Time
}

func (l *memoryLedger) Book(_ context.Context, name string, from time.Time, length time.Duration) (time.Time, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.booked == nil {
		l.booked = map[string]time.Time{}
	}
	if l.booked[name].After(from) {
		from = l.booked[name]
	}
	l.booked[name] = from.Add(length)
	return l.booked[name], nil
}

func (l *memoryLedger) BookedUntil(_ context.Context, name string) (time.Time, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.booked[name], nil
}
