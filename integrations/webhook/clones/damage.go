package clones

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ErrDamaged says that the clone is unsound. The next fetch starts a new one.
var ErrDamaged = errors.New("the service's clone is damaged")

// Check returns ErrDamaged if an object cannot be read that a review of head since base may need.
func (f Fetched) Check(ctx context.Context, base, head string) error {
	ends := []string{"--no-walk", base, head}
	if bases, err := f.Output(ctx, "merge-base", "--all", base, head); err == nil {
		ends = append(ends, strings.Fields(bases)...)
	}
	return f.clone.check(ctx, ends, []string{base + "..." + head})
}

// CheckAll is Check for all that the clone's refs lead to.
func (f Fetched) CheckAll(ctx context.Context) error { return f.clone.check(ctx, []string{"--all"}) }

// check reads each object of some walks to its end. `git fsck` would also fail a sound clone of an odd history.
func (cl *clone) check(ctx context.Context, walks ...[]string) error {
	for _, walk := range walks {
		ids, err := cl.Output(ctx, append([]string{"rev-list", "--objects", "--no-object-names"}, walk...)...)
		if err == nil && ids != "" {
			var complaints strings.Builder
			read := cl.Command(ctx, "cat-file", "--batch")
			read.Stdin, read.Stderr = strings.NewReader(ids+"\n"), &complaints
			if err = read.Run(); complaints.Len() > 0 {
				err = fmt.Errorf("%.200s", complaints.String())
			}
		}
		if err != nil && ctx.Err() == nil {
			cl.damaged.Store(true)
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	return nil
}

// removeIfDamaged waits for those who still use the clone.
func (cl *clone) removeIfDamaged() error {
	if !cl.damaged.Load() {
		return nil
	}
	cl.use.Lock()
	defer cl.use.Unlock()
	if !cl.damaged.Load() {
		return nil
	}
	return cl.remove()
}
