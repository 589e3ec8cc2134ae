package clones

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

const (
	// Past these counts of files, packing pays.
	maxLooseObjects = 2000
	maxPacks        = 50
	// blockSize is what a small file takes on most disks.
	blockSize = 4096
)

// Bytes is the size of all clones at the last Tidy.
func (c *Cache) Bytes() int64 { return c.bytes.Load() }

// Tidy packs clones that need it, and evicts the least recently used until the rest fit. Only one may run at a time.
func (c *Cache) Tidy(ctx context.Context) (err error) {
	c.mu.Lock()
	all := slices.Collect(maps.Values(c.clones))
	c.mu.Unlock()
	slices.SortFunc(all, func(a, b *clone) int { return cmp.Compare(a.lastUsed.Load(), b.lastUsed.Load()) })

	var total int64
	for _, cl := range all {
		if cl.changed.Swap(false) && cl.measure() {
			err = errors.Join(err, cl.whenIdle(func() error { return cl.pack(ctx) }))
		}
		total += cl.bytes.Load()
	}
	for _, cl := range all {
		if before := cl.bytes.Load(); total > c.capacity && before > 0 {
			err = errors.Join(err, cl.whenIdle(cl.remove))
			total -= before - cl.bytes.Load()
		}
	}
	c.bytes.Store(total)
	return err
}

// whenIdle skips the work if the clone is in use. Its user marks it as changed, so Tidy comes back to it.
func (cl *clone) whenIdle(work func() error) error {
	if !cl.use.TryLock() {
		return nil
	}
	defer cl.use.Unlock()
	return work()
}

// measure notes the clone's size, and reports whether it has too many files.
func (cl *clone) measure() (scattered bool) {
	var files, packs int
	var bytes int64
	// Files come and go during a fetch, so errors are passed over.
	_ = filepath.WalkDir(cl.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				bytes += max(info.Size(), blockSize)
			}
			if files++; strings.HasSuffix(path, ".pack") {
				packs++
			}
		}
		return nil
	})
	cl.bytes.Store(bytes)
	return files > maxLooseObjects || packs > maxPacks
}

func (cl *clone) pack(ctx context.Context) error {
	gc := cl.Command(ctx, "-c", "core.hooksPath="+os.DevNull, "gc", "--quiet", "--prune=now")
	git.Isolate(gc)
	if err := gc.Run(); err != nil && ctx.Err() == nil {
		return errors.Join(git.Explain("gc", err, ""), cl.remove())
	}
	cl.measure()
	return nil
}

func (cl *clone) remove() error {
	cl.filled.Store(false)
	cl.damaged.Store(false)
	cl.bytes.Store(0)
	// A kill halfway must not leave refs whose objects are gone.
	return errors.Join(os.RemoveAll(filepath.Join(cl.Dir, "refs")), os.RemoveAll(filepath.Join(cl.Dir, "packed-refs")),
		os.RemoveAll(cl.Dir))
}
