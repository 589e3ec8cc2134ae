// Package retry spaces out repeated calls to a server that may recover.
package retry

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"
)

// Backoff counts the retries of one call.
type Backoff struct {
	// First is the first pause, which doubles each time.
	First time.Duration
	// Jitter is the most that is added at random, so that calls that failed together do not return together.
	Jitter time.Duration
	// Retries is the most times that the call is repeated.
	Retries int

	done int
}

// Again pauses as long as the server asked, or else longer each time, and reports whether to call again.
// It gives up at once if the retries are spent, or if the context would end first.
func (b *Backoff) Again(ctx context.Context, asked time.Duration) bool {
	if b.done == b.Retries {
		return false
	}
	pause := cmp.Or(asked, b.First<<b.done+rand.N(b.Jitter+1))
	if deadline, ends := ctx.Deadline(); ends && time.Until(deadline) < pause {
		return false
	}
	b.done++
	return Sleep(ctx, pause) == nil
}

// Sleep waits for a time, or until the context ends.
func Sleep(ctx context.Context, length time.Duration) error {
	if length > 0 {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
