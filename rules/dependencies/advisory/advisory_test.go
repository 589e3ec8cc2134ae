package advisory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/rules/dependencies/advisory/osvtest"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

var npm = Update{Ecosystem: ecosystem.NPM}

func write(t *testing.T, dir string, records ...osvtest.Record) {
	t.Helper()
	for i := range records {
		records[i].Ecosystem, records[i].Name = "npm", "pad"
	}
	if err := osvtest.Write(dir, records...); err != nil {
		t.Fatal(err)
	}
}

func namesOf(t *testing.T, store Store, version string) (names []string, match Match) {
	t.Helper()
	index, err := store.Open(ecosystem.NPM)
	if err != nil {
		t.Fatal(err)
	}
	defer index.Close()
	if match, err = index.Match("pad", version); err != nil {
		t.Fatal(err)
	}
	for _, each := range match.Advisories {
		names = append(names, each.Name)
	}
	slices.Sort(names)
	return names, match
}

func TestAliasesMergeAndTheFixIsFreeOfAll(t *testing.T) {
	store := Store{Dir: t.TempDir(), Mirror: t.TempDir()}
	write(t, store.Mirror,
		osvtest.Record{ID: "A-1", Aliases: []string{"CVE-1"}, Fixed: "1.2.0"},
		osvtest.Record{ID: "B-1", Aliases: []string{"C-1"}, Fixed: "1.2.0", Severity: "HIGH"},
		osvtest.Record{ID: "C-1", Aliases: []string{"CVE-1"}, Fixed: "1.2.0"},
		osvtest.Record{ID: "D-1", Fixed: "1.10.0"},
		osvtest.Record{ID: "E-1"},
		osvtest.Record{ID: "F-1", Introduced: "2.0.0"},
		osvtest.Record{ID: "G-1", Withdrawn: true},
	)
	if _, err := store.Update(t.Context(), npm); err != nil {
		t.Fatal(err)
	}
	names, match := namesOf(t, store, "1.1.0")
	if !slices.Equal(names, []string{"CVE-1", "D-1", "E-1"}) || match.Fixed != "1.10.0" || match.Unfixed != 1 {
		t.Errorf("got %v, fixed in %q but for %d", names, match.Fixed, match.Unfixed)
	}
	if worst := match.Advisories[0]; worst.Rating != High ||
		!slices.Equal(worst.IDs, []string{"A-1", "B-1", "C-1", "CVE-1"}) {
		t.Errorf("the first advisory is %+v", worst)
	}
}

func TestEventsInAnyOrderGiveTheSameRanges(t *testing.T) {
	events := []osvEvent{
		{Introduced: "0"}, {Fixed: "1.9"}, {Introduced: "1.9"}, {Fixed: "1.10"}, {Introduced: "2.0rc1"},
		{Last: "2.0rc1"},
		{Introduced: "3.0"},
	}
	want := []Range{{Fixed: "1.9"}, {Introduced: "1.9", Fixed: "1.10"}, {Introduced: "2.0rc1", Last: "2.0rc1"},
		{Introduced: "3.0"}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		if got := rangesOf(ecosystem.PyPI, slices.Clone(events)); !slices.Equal(got, want) {
			t.Fatalf("%v gives %v", events, got)
		}
	}
}

func TestRatings(t *testing.T) {
	for fields, want := range map[string]Rating{
		`"severity": [{"score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]`:                    Critical,
		`"severity": [{"score": "CVSS:3.0/AV:L/AC:H/PR:H/UI:R/S:U/C:L/I:N/A:N"}]`:                    Low,
		`"severity": [{"score": "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:N/VA:N/SC:N/SI:N/SA:N"}]`: High,
		`"database_specific": {"severity": "MODERATE"}`:                                              Moderate,
		`"database_specific": {"severity": {"odd": 1}}`:                                              Unrated,
	} {
		text := fmt.Sprintf(`{"id": "A-1", %s, "affected": [{"package": {"ecosystem": "npm", "name": "pad"}}]}`, fields)
		if got, err := compile(ecosystem.NPM, []byte(text)); err != nil || got.records["pad"].Rating != want {
			t.Errorf("%s: %+v, %v", fields, got.records["pad"], err)
		}
	}
}

func TestUpdatesGoByIncrementsAndAFailedOneLeavesTheIndex(t *testing.T) {
	bucket := t.TempDir()
	var mu sync.Mutex
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, r.URL.Path)
		http.FileServer(http.Dir(bucket)).ServeHTTP(w, r)
	}))
	defer server.Close()
	now := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	store := Store{Dir: t.TempDir(), Mirror: server.URL, Now: func() time.Time { return now }}
	update := func(ctx context.Context, with Update, wantRequests ...string) error {
		t.Helper()
		asked = nil
		_, err := store.Update(ctx, with)
		if slices.Sort(asked); !slices.Equal(asked, wantRequests) {
			t.Errorf("asked for %v, want %v", asked, wantRequests)
		}
		return err
	}
	write(t, bucket, osvtest.Record{ID: "A-1"}, osvtest.Record{ID: "A-2"})
	err := update(t.Context(), npm, "/npm/all.zip")

	const later = "2023-01-01T00:00:00.123456789Z"
	write(t, bucket, osvtest.Record{ID: "A-1"}, osvtest.Record{ID: "A-2", Withdrawn: true, Modified: later},
		osvtest.Record{ID: "A-3", Modified: later})
	err = errors.Join(err, update(t.Context(), Update{Ecosystem: ecosystem.NPM, Unless: time.Hour}),
		update(t.Context(), npm, "/npm/A-2.json", "/npm/A-3.json", "/npm/modified_id.csv"),
		update(t.Context(), npm, "/npm/modified_id.csv"),
		os.WriteFile(filepath.Join(bucket, "npm", "all.zip"), []byte("cut short"), 0o644))
	if err != nil {
		t.Fatal(err)
	}

	now = now.Add(fullDownloadEvery + time.Hour)
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	if update(t.Context(), npm, "/npm/all.zip") == nil || update(interrupted, npm) == nil {
		t.Error("a broken archive or an interruption gave no error")
	}
	if names, _ := namesOf(t, store, "1.0.0"); !slices.Equal(names, []string{"A-1", "A-3"}) {
		t.Errorf("the index holds %v", names)
	}
}

func TestADamagedIndexIsNoticedAndReplaced(t *testing.T) {
	store := Store{Dir: t.TempDir(), Mirror: t.TempDir()}
	write(t, store.Mirror, osvtest.Record{ID: "A-1"})
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(whole []byte) []byte { return whole[:len(whole)-1] },
		func(whole []byte) []byte { return bytes.Replace(whole, []byte("A-1"), []byte("A-2"), 1) },
	} {
		_, err := store.Update(t.Context(), npm)
		whole, _ := os.ReadFile(store.path(ecosystem.NPM))
		if err = errors.Join(err, os.WriteFile(store.path(ecosystem.NPM), damage(whole), 0o644)); err != nil {
			t.Fatal(err)
		}
		index, err := store.Open(ecosystem.NPM)
		if err == nil {
			_, err = index.Match("pad", "1.0.0")
			index.Close()
		}
		if !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v", err)
		}
		if _, err := store.Update(t.Context(), npm); err != nil {
			t.Fatal(err)
		}
		if names, _ := namesOf(t, store, "1.0.0"); !slices.Equal(names, []string{"A-1"}) {
			t.Errorf("after an update, the index holds %v", names)
		}
	}
}
