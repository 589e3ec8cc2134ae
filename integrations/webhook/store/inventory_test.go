package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/review/report"
)

// testHandOver merges a request with three issues, none of which the scan sees.
func testHandOver(t *testing.T, db *Store) {
	ctx, request := t.Context(), forge.Ref{Repo: "a/merged", Number: 1}
	want := map[string]State{"mended": Fixed, "unreadable": Open, "excluded": Dismissed}
	review := Survey{Repo: request.Repo, Source: 1}
	for path := range want {
		review.Sightings = append(review.Sightings, Sighting{Issue: report.Issue{
			Rule: "pack/rule", Severity: report.Error, Fingerprint: "f", Location: report.Location{Path: path},
		}})
	}
	recordErr := errors.Join(db.Record(ctx, review), db.Merge(ctx, request))
	merged, err := db.MergedBefore(ctx, request.Repo, time.Now())
	if err := errors.Join(recordErr, err, db.HandOver(ctx, Survey{
		Repo: request.Repo, Covers: func(_, path string) bool { return path != "unreadable" },
		Unexamined: map[report.Subject]string{{Rule: "pack/rule", Path: "excluded"}: "it is excluded"},
	}, merged)); err != nil {
		t.Fatal(err)
	}
	records, err := db.Issues(ctx, Filter{Repo: request.Repo}, 0, 100)
	got := map[string]State{}
	for _, record := range records {
		got[record.Path] = record.State
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

// testAnyHistoryOfSurveys lets several sources write at once. The states must follow from their
// last surveys, the running counts must match the records, and each issue must alert once.
func testAnyHistoryOfSurveys(t *testing.T, stores []*Store) {
	const issues, sources = 12, 4
	ctx, db := t.Context(), stores[0]
	var last [sources][]Sighting
	var writers sync.WaitGroup
	for source := range sources {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(uint64(source), 0))
			for range 10 {
				last[source] = nil
				for _, i := range random.Perm(issues)[:random.IntN(issues/2)] {
					last[source] = append(last[source], Sighting{
						Issue: report.Issue{
							Rule: fmt.Sprint("pack/", i%3), Severity: report.Severity(1 + random.IntN(3)),
							Fingerprint: fmt.Sprint(i), Location: report.Location{Path: "a\x00\xff"},
						},
						Ignored: []string{"", "", "a drill"}[random.IntN(3)], Alert: AlertAsNew,
					})
				}
				survey := Survey{
					Repo: "a/b", Source: Source(source), Sightings: last[source], Covers: func(_, _ string) bool {
						return true
					},
				}
				if err := stores[source%len(stores)].Record(ctx, survey); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()

	want := map[string]State{}
	for _, sightings := range last {
		for _, s := range sightings {
			if s.Ignored == "" {
				want[s.Fingerprint] = Open
			} else if want[s.Fingerprint] != Open {
				want[s.Fingerprint] = Dismissed
			}
		}
	}
	records, err := db.Issues(ctx, Filter{}, 0, 100)
	if err != nil || len(records) != issues {
		t.Fatalf("%d records, %v", len(records), err)
	}
	var tally Tally
	for _, record := range records {
		if state, seen := want[record.Fingerprint]; seen && record.State != state || !seen && record.State != Fixed {
			t.Errorf("%s is %s, want %q", record.Fingerprint, record.State, state)
		}
		*map[State]*int{Open: tally.of(record.Severity), Fixed: &tally.Fixed,
			Dismissed: &tally.Dismissed}[record.State]++
	}
	tally.Name = "a/b"
	if counted, err := db.TallyByRepository(ctx); err != nil || counted[0] != tally {
		t.Errorf("counted %+v, want %+v: %v", counted, tally, err)
	}
	if trend, err := db.Trend(ctx, tally, 3); err != nil || trend[0].Open() != 0 || trend[2].Open() != tally.Open() {
		t.Errorf("the trend is %+v, %v", trend, err)
	}
	if alerts, _, err := db.OwedAlerts(ctx); err != nil || alerts != issues {
		t.Errorf("%d alerts, %v", alerts, err)
	}
}
