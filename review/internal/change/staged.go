package change

import (
	"context"
	"errors"
	"slices"

	"github.com/sourcegraph/conc/pool"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/internal/objects"
)

// Staged is what would be committed. Git finds the index, so a hook's temporary one is honoured.
func Staged(ctx context.Context, repo git.Repo) (*Change, error) {
	return open(ctx, repo, func(c *Change) error {
		var head, merged string
		steps := pool.New().WithErrors().WithFirstError()
		steps.Go(func() (err error) {
			c.Files, err = c.rawDiff("--cached")
			return err
		})
		steps.Go(func() (err error) {
			if head, err = c.resolveIfAny("HEAD"); err == nil {
				merged, err = c.resolveIfAny("MERGE_HEAD")
			}
			return err
		})
		if err := steps.Wait(); err != nil {
			return err
		}
		c.Compared.Description, c.Compared.Base = "the staged changes", head
		c.Head, c.Base = newSnapshot(c.store, head, c.Files), baseSnapshot(c.store, head, c.Files)
		if merged != "" {
			return c.leaveOutMerged(merged)
		}
		return nil
	})
}

func (c *Change) resolveIfAny(revision string) (string, error) {
	id, err := c.store.Resolve(revision)
	if errors.Is(err, objects.ErrMissing) {
		return "", nil
	}
	return id, err
}

// leaveOutMerged keeps only the files that differ from the other parent too,
// and records that parent's versions of them: what either parent had is not new.
func (c *Change) leaveOutMerged(commit string) error {
	theirs, err := c.rawDiff("--cached", commit)
	differs := map[string]File{}
	for _, file := range theirs {
		differs[file.Name()] = file
	}
	c.Files = slices.DeleteFunc(c.Files, func(file File) bool { return differs[file.Name()] == File{} })
	c.Merged = &Parent{Side: baseSnapshot(c.store, commit, theirs)}
	for _, file := range c.Files {
		c.Merged.Files = append(c.Merged.Files, differs[file.Name()])
	}
	return err
}

// Parent is the other parent of a merge that is being committed.
type Parent struct {
	Side  Side
	Files []File
}
