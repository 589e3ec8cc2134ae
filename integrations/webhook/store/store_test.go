package store

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func TestOnEachDatabase(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { testStore(t, "", 1) })
	t.Run("postgres", func(t *testing.T) {
		testStore(t, webhooktest.StartPostgres(t, testtool.Require(t, "initdb")), 4)
	})
}

func testStore(t *testing.T, address string, instances int) {
	dir, stores := t.TempDir(), make([]*Store, instances)
	var starting sync.WaitGroup
	for i := range stores {
		starting.Go(func() {
			var err error
			if stores[i], err = Connect(t.Context(), dir, address); err != nil {
				t.Error(err)
				return
			}
			t.Cleanup(func() { _ = stores[i].DB.Close() })
		})
	}
	if starting.Wait(); t.Failed() {
		return
	}
	t.Run("leases", func(t *testing.T) { testLeases(t, stores[0]) })
	t.Run("budgets", func(t *testing.T) { testBudgets(t, stores[0], stores[instances-1]) })
	t.Run("inventory", func(t *testing.T) { testAnyHistoryOfSurveys(t, stores) })
	t.Run("hand-over", func(t *testing.T) { testHandOver(t, stores[0]) })
	t.Run("upgrade", func(t *testing.T) { testUpgradeAndPruning(t, stores[0]) })
}

func testLeases(t *testing.T, s *Store) {
	ctx, ref, one, two := t.Context(), forge.Ref{Repo: "a/b", Number: 1}, Version{"1", "main"}, Version{"2", "main"}
	expect := func(what string, got bool, err error) {
		t.Helper()
		if !got || err != nil {
			t.Fatalf("%s: %t, %v", what, got, err)
		}
	}
	turn, owed, err := s.Ask(ctx, ref, one, IfChanged)
	expect("a new request is owed", owed, err)
	dead, claimed, err := s.Claim(ctx, turn, -time.Second)
	expect("claim", claimed, err)
	abandoned, err := s.Unattended(ctx, -time.Second)
	expect("an expired lease is noticed", len(abandoned) == 1 && abandoned[0] == turn, err)
	next, err := s.SkipTurn(ctx, turn)
	expect("the dead worker has lost", errors.Is(s.Renew(ctx, dead, time.Hour), ErrLeaseLost), err)
	_, claimed, err = s.Claim(ctx, turn, time.Hour)
	expect("an old turn cannot claim", !claimed, err)
	lease, claimed, err := s.Claim(ctx, next, time.Hour)
	expect("the new turn can", claimed && !lease.Forced, err)
	_, claimed, err = s.Claim(ctx, next, time.Hour)
	expect("but only once", !claimed, err)

	during, _, err := s.Ask(ctx, ref, two, Forced)
	expect("a push during the review keeps the turn", during == next, err)
	next, owed, err = s.Settle(ctx, lease, Settlement{Reviewed: Reviewed{Version: one}})
	expect("and is owed after it", owed, err)
	lease, _, err = s.Claim(ctx, next, time.Hour)
	expect("with what was asked", lease.Forced && lease.WantedHead == "2" && lease.Reviewed.Version == one, err)
	_, owed, err = s.Settle(ctx, lease, Settlement{Reviewed: Reviewed{Version: two}})
	expect("then nothing is", !owed, err)
	_, owed, err = s.Ask(ctx, ref, two, IfChanged)
	expect("not for a redelivery", !owed, err)
	_, owed, err = s.Ask(ctx, ref, Version{"2", "release"}, IfChanged)
	expect("but for a new target", owed, err)
	// Within one millisecond, Ask cannot tell a redelivery from the delivery that began the turn.
	time.Sleep(2 * time.Millisecond)
	waiting, needsJob, err := s.Ask(ctx, ref, Version{"2", "release"}, IfChanged)
	expect("a redelivery of what is owed needs no second job", !needsJob, err)
	next, needsJob, err = s.Ask(ctx, ref, Version{"3", "release"}, IfChanged)
	expect("a new head does, for a new turn", needsJob && next != waiting, err)
}

func testBudgets(t *testing.T, a, b *Store) {
	ctx, start := t.Context(), time.Now().Truncate(time.Second)
	_, _ = a.Book(ctx, "token", start, time.Minute)
	_, _ = b.Book(ctx, "token", start, time.Minute)
	if until, err := a.BookedUntil(ctx, "token"); err != nil || !until.Equal(start.Add(2*time.Minute)) {
		t.Errorf("booked until %s, %v", until, err)
	}
	first, _ := a.ReserveTokens(ctx, start, 60, 100)
	second, _ := b.ReserveTokens(ctx, start, 60, 100)
	err := a.ReturnTokens(ctx, start, 20)
	third, _ := b.ReserveTokens(ctx, start, 60, 100)
	tomorrow, _ := b.ReserveTokens(ctx, start.Add(24*time.Hour), 60, 100)
	if !first || second || !third || !tomorrow || err != nil {
		t.Errorf("reserved %t %t %t %t, %v", first, second, third, tomorrow, err)
	}
}

func testUpgradeAndPruning(t *testing.T, s *Store) {
	ctx := t.Context()
	later := append(migrations(), `ALTER TABLE vetdiff_requests ADD COLUMN note TEXT;`)
	if s.migrate(ctx, append(later[:len(later):len(later)], `NOT SQL;`)) == nil {
		t.Error("a broken migration passed")
	}
	if err := errors.Join(s.AddReview(ctx, Review{}), s.migrate(ctx, later), s.migrate(ctx, later)); err != nil {
		t.Fatal(err)
	}
	if err := s.migrate(ctx, migrations()); err == nil || !strings.Contains(err.Error(), "newer vetdiff") {
		t.Errorf("a downgrade: %v", err)
	}
	kept, _ := s.RecentReviews(ctx, 9)
	err := s.Prune(ctx, time.Now().Add(time.Hour))
	pruned, _ := s.RecentReviews(ctx, 9)
	if owed, _, _ := s.Owed(ctx); err != nil || len(kept) != 1 || len(pruned) != 0 || owed != 1 {
		t.Errorf("%d reviews before pruning and %d after, %d owed, %v", len(kept), len(pruned), owed, err)
	}
}
