package retry

import (
	"context"
	"testing"
	"time"
)

func TestBackoffGivesUp(t *testing.T) {
	backoff, retries := Backoff{First: time.Microsecond, Retries: 3}, 0
	for backoff.Again(t.Context(), 0) {
		retries++
	}
	if retries != 3 {
		t.Errorf("it allowed %d retries", retries)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	if (&Backoff{Retries: 1}).Again(ctx, 2*time.Hour) {
		t.Error("it would retry past the deadline")
	}
}
