package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/internal/objects"
)

// Branch is the head since its merge base with base, or with fromRoot all of it.
// An empty base is the default branch, and an empty head is the work tree.
func Branch(ctx context.Context, repo git.Repo, base, head string, fromRoot bool) (*Change, error) {
	return open(ctx, repo, func(c *Change) error {
		var uncommitted, untracked []File
		steps := pool.New().WithErrors()
		steps.Go(func() error { return c.readCommitted(base, head, fromRoot) })
		var uncommittedErr error
		if head == "" {
			uncommitted, untracked, uncommittedErr = c.uncommitted()
		}
		if err := cmp.Or(steps.Wait(), uncommittedErr); err != nil {
			return err
		}
		reviewed := c.newSnapshot(c.Compared.Head, nil)
		if len(uncommitted) > 0 {
			reviewed = c.newSnapshot(c.Compared.Head, uncommitted)
			reviewed.disk = newDisk(c.Root)
			c.Files = compose(c.Files, uncommitted)
			c.Compared.Description += ", with uncommitted work"
		}
		for _, file := range c.Files {
			if file.Path != "" {
				reviewed.replaced[file.Path] = file.ID
			}
		}
		c.Head = reviewed
		c.addParent(c.Compared.Base, c.Files)
		if head != "" {
			return nil
		}
		return c.addMerging(untracked)
	})
}

// addMerging compares the work tree with each commit that is being merged, too.
func (c *Change) addMerging(untracked []File) error {
	merged, err := c.merging()
	for _, commit := range merged {
		files, err := c.rawDiff(commit)
		if err != nil {
			return err
		}
		c.addParent(commit, compose(files, untracked))
	}
	return err
}

func (c *Change) resolve(revision string) (string, error) {
	id, err := c.store.Resolve(revision)
	switch {
	case errors.Is(err, objects.ErrMissing) && revision == "HEAD":
		return "", errors.New("this branch has no commits yet; use --staged or `vetdiff scan`")
	case errors.Is(err, objects.ErrMissing):
		return "", fmt.Errorf("%q names no commit; check its spelling, or fetch it", revision)
	}
	return id, err
}

func (c *Change) readCommitted(base, head string, fromRoot bool) (err error) {
	head = cmp.Or(head, "HEAD")
	if c.Compared.Head, err = c.resolve(head); err != nil {
		return err
	}
	revisions := []string{c.Compared.Head}
	c.Compared.Description = "all of " + shortened(head)
	var baseTip string
	if !fromRoot {
		if base == "" {
			if base, err = c.repo.DefaultBranch(c.ctx); err != nil {
				return err
			}
		}
		if baseTip, err = c.resolve(base); err != nil {
			return err
		}
		revisions = append(revisions, "^"+baseTip)
		c.Compared.Description = fmt.Sprintf("%s since its merge base with %s", shortened(head), shortened(base))
	}
	var partial bool
	steps := pool.New().WithErrors()
	steps.Go(func() (err error) {
		partial = c.repo.IsPartial(c.ctx)
		c.Commits, err = c.log(revisions...)
		return err
	})
	if !fromRoot {
		c.Compared.Base, err = c.repo.MergeBase(c.ctx, baseTip, c.Compared.Head)
		if errors.Is(err, git.ErrNoMergeBase) {
			err = fmt.Errorf("%s and %s have %w", base, head, err)
		}
	}
	if err == nil {
		c.Files, err = c.diffCommits(c.Compared.Base, c.Compared.Head)
	}
	if err = cmp.Or(err, steps.Wait()); err == nil && partial && !fromRoot {
		// This makes git fetch the missing blobs together, not one by one.
		_, err = c.repo.Output(c.ctx, "diff-tree", "-r", "--shortstat", c.Compared.Base, c.Compared.Head)
	}
	return err
}

func shortened(revision string) string {
	if len(revision) >= sha1Digits && strings.Trim(revision, "0123456789abcdef") == "" {
		return revision[:12]
	}
	return revision
}

// uncommitted lists how the work tree differs from HEAD, untracked files included.
func (c *Change) uncommitted() (files, untracked []File, err error) {
	steps := pool.New().WithErrors().WithFirstError()
	steps.Go(func() (err error) {
		files, err = c.rawDiff("HEAD")
		return err
	})
	steps.Go(func() (err error) {
		if c.Root, err = c.repo.Root(c.ctx); git.ExitedWith(err, 128) {
			return errors.New("this repository has no work tree; name a commit with --head")
		} else if err != nil {
			return err
		}
		untracked, err = c.untracked()
		return err
	})
	err = steps.Wait()
	return append(files, untracked...), untracked, err
}

// compose joins two changes, of which the second starts where the first ends.
func compose(first, second []File) []File {
	position := map[string]int{}
	for i, file := range first {
		position[file.Name()] = i
	}
	for _, later := range second {
		if i, found := position[cmp.Or(later.OldPath, later.Path)]; found && first[i].Path == later.OldPath {
			first[i].Path, first[i].ID = later.Path, later.ID
		} else {
			first = append(first, later)
		}
	}
	return slices.DeleteFunc(first, func(file File) bool { return !file.differs() })
}
