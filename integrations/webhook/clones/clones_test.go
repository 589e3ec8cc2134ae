package clones

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/review/git"
)

func TestEvictionAndRepair(t *testing.T) {
	work, noise := forgetest.NewWork(t), make([]byte, 400_000)
	_, _ = rand.Read(noise)
	head := work.Commit(map[string]string{"big": string(noise)})
	cache, err := Open(t.TempDir(), 1_000_000)
	if err != nil {
		t.Fatal(err)
	}
	fetch := func(repo string) (Fetched, error) {
		request := forge.PullRequest{Ref: forge.Ref{Repo: repo, Number: 1}, Head: head, Target: "main"}
		return cache.Fetch(t.Context(), git.Remote{URL: work.Dir}, request, "refs/heads/main")
	}
	use := func(repo string) Fetched {
		fetched, err := fetch(repo)
		if err != nil || fetched.Base != head {
			t.Fatalf("%+v, %v", fetched, err)
		}
		return fetched
	}
	exists := func(f Fetched) bool { _, err := os.Stat(f.Dir); return err == nil }

	inUse, old, recent := use("a/in-use"), use("a/old"), use("a/recent")
	old.Done()
	recent.Done()
	if err := cache.Tidy(t.Context()); err != nil || !exists(inUse) || exists(old) || !exists(recent) ||
		cache.Bytes() > 1_000_000 {
		t.Fatalf("in use %t, old %t, recent %t, %d bytes, %v", exists(inUse), exists(old), exists(recent),
			cache.Bytes(), err)
	}
	inUse.Done()
	use("a/old").Done()

	request := forge.PullRequest{Ref: forge.Ref{Repo: "a/old", Number: 2}, Head: head, Target: "deleted"}
	if _, err := cache.Fetch(t.Context(), git.Remote{URL: work.Dir}, request, "refs/heads/main"); err == nil ||
		errors.Is(err, ErrDamaged) {
		t.Fatalf("fetching a deleted branch: %v", err)
	}
	if err := cache.Tidy(t.Context()); err != nil || !exists(old) {
		t.Fatalf("a deleted branch cost the clone: %v", err)
	}

	if err := os.WriteFile(filepath.Join(old.Dir, "config"), []byte("[cut off"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := fetch("a/old"); !errors.Is(err, ErrDamaged) {
		t.Fatalf("a broken clone: %v", err)
	}
	use("a/old").Done()
}
