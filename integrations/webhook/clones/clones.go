// Package clones keeps bare clones under a cap on disk space. Nothing is ever checked out of them.
//
// Each request fetches into refs of its own, so requests of one repository work side by side.
// A clone is packed or evicted only while nobody uses it.
package clones

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/review/git"
)

// ErrRefGone says that the forge has no ref for the head.
var ErrRefGone = errors.New("the head's ref is gone")

// Cache is a folder of clones.
type Cache struct {
	dir      string
	capacity int64

	mu     sync.Mutex
	clones map[string]*clone
	bytes  atomic.Int64
}

type clone struct {
	git.Repo
	// use is shared by reviews, and exclusive for upkeep.
	use sync.RWMutex
	// first is held until a fetch has succeeded, so that one fetch brings the history and not each request's.
	first  sync.Mutex
	filled atomic.Bool

	changed  atomic.Bool
	lastUsed atomic.Int64
	// damaged clones are removed before their next use.
	damaged atomic.Bool
	bytes   atomic.Int64
}

// Open takes over the clones in an absolute folder. Capacity is in bytes.
func Open(dir string, capacity int64) (*Cache, error) {
	c := &Cache{dir: dir, capacity: capacity, clones: map[string]*clone{}}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			kept := c.named(entry.Name())
			kept.lastUsed.Store(info.ModTime().UnixNano())
			kept.changed.Store(true)
		}
	}
	return c, err
}

func (c *Cache) named(name string) *clone {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clones[name] == nil {
		c.clones[name] = &clone{Repo: git.OpenBare(filepath.Join(c.dir, name))}
	}
	return c.clones[name]
}

func (c *Cache) of(repo string) *clone {
	return c.named(fmt.Sprintf("%.12x.git", sha256.Sum256([]byte(repo))))
}

// Fetched is a clone that holds a request. It stays until Done is called.
type Fetched struct {
	git.Repo
	// Base is the tip of the target branch.
	Base string
	Done func()

	clone *clone
}

func refsOf(number int) (head, target string) {
	return fmt.Sprintf("refs/requests/%d-head", number), fmt.Sprintf("refs/requests/%d-target", number)
}

// Fetch brings in the request's head, found under headRef, and its target.
// The caller must be the request's only worker.
func (c *Cache) Fetch(
	ctx context.Context, remote git.Remote, request forge.PullRequest, headRef string,
) (Fetched, error) {
	return c.hold(ctx, request.Repo, request.Head, func(cl *clone) (string, error) {
		return cl.fetchRequest(ctx, remote, request, headRef)
	})
}

// hold runs a fetch in the repository's clone, which it makes for ids like sampleID if there is none.
func (c *Cache) hold(
	ctx context.Context, repo, sampleID string, fetch func(*clone) (base string, _ error),
) (Fetched, error) {
	cl := c.of(repo)
	if err := cl.removeIfDamaged(); err != nil {
		return Fetched{}, err
	}
	cl.use.RLock()
	// A clone that is never idle must still count against the cap.
	defer cl.changed.Store(true)
	done := func() {
		now := time.Now()
		cl.lastUsed.Store(now.UnixNano())
		// The folder's time keeps the order of eviction across a restart.
		_ = os.Chtimes(cl.Dir, now, now)
		cl.changed.Store(true)
		cl.use.RUnlock()
	}
	base, err := cl.fill(ctx, sampleID, fetch)
	if err != nil {
		if !isRemoteFault(err) {
			err = errors.Join(cl.check(ctx, []string{"--all"}), err)
		}
		done()
		return Fetched{}, err
	}
	return Fetched{cl.Repo, base, done, cl}, nil
}

func (cl *clone) fill(ctx context.Context, sampleID string, fetch func(*clone) (string, error)) (string, error) {
	cl.first.Lock()
	if cl.filled.Load() {
		cl.first.Unlock()
	} else {
		defer cl.first.Unlock()
		// On a clone that exists, this changes nothing.
		if _, err := git.InitBare(ctx, cl.Dir, sampleID); err != nil {
			return "", err
		}
	}
	base, err := fetch(cl)
	if err == nil {
		cl.filled.Store(true)
	}
	return base, err
}

func (cl *clone) fetchRequest(
	ctx context.Context, remote git.Remote, request forge.PullRequest, headRef string,
) (string, error) {
	head, target := refsOf(request.Number)
	for _, ref := range []string{head, target} {
		// Only a fetch that was killed can have left one.
		_ = os.Remove(filepath.Join(cl.Dir, ref+".lock"))
	}
	if err := cl.Fetch(ctx, remote, nil, "+"+headRef+":"+head, "+refs/heads/"+request.Target+":"+target); err != nil {
		if strings.Contains(err.Error(), "couldn't find remote ref "+headRef) {
			return "", fmt.Errorf("%w: %w", ErrRefGone, err)
		}
		return "", err
	}
	ids, err := cl.CommitIDs(ctx, target, request.Head)
	if err != nil {
		return "", fmt.Errorf("%s does not hold commit %.10s yet: %w", headRef, request.Head, err)
	}
	return ids[0], nil
}

// isRemoteFault keeps an outage, or one request's deleted branch, from costing a sound clone.
func isRemoteFault(err error) bool {
	return slices.ContainsFunc([]string{
		"unable to access", "couldn't find remote ref", "RPC failed", "Authentication failed",
		"could not read Username",
	},
		func(words string) bool { return strings.Contains(err.Error(), words) })
}

// Forget drops the refs of a closed request, so that later fetches need not offer them.
func (c *Cache) Forget(ctx context.Context, ref forge.Ref) {
	cl := c.of(ref.Repo)
	cl.use.RLock()
	defer cl.use.RUnlock()
	head, target := refsOf(ref.Number)
	// The target stays under one name, or the next request would fetch all history again. Failing costs only space.
	if _, err := cl.Output(ctx, "update-ref", "refs/last-target", target); err == nil {
		_, _ = cl.Output(ctx, "update-ref", "-d", target)
		_, _ = cl.Output(ctx, "update-ref", "-d", head)
	}
}
