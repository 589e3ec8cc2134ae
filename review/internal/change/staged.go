package change

import (
	"context"
	"errors"

	"github.com/sourcegraph/conc/pool"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/internal/objects"
	"github.com/vetdiff/vetdiff/review/report"
)

// Staged is what would be committed. Git finds the index, so a hook's temporary one is honoured.
func Staged(ctx context.Context, repo git.Repo) (*Change, error) {
	return open(ctx, repo, func(c *Change) error {
		var head string
		var merged []string
		var files []File
		steps := pool.New().WithErrors().WithFirstError()
		steps.Go(func() (err error) {
			files, err = c.rawDiff("--cached")
			return err
		})
		steps.Go(func() (err error) {
			if head, err = c.resolveIfAny("HEAD"); err == nil {
				merged, err = c.merging()
			}
			return err
		})
		if err := steps.Wait(); err != nil {
			return err
		}
		c.Compared = report.Comparison{Description: "the staged changes", Base: head, Staged: true}
		c.Head = c.newSnapshot(head, files)
		c.addParent(head, files)
		for _, commit := range merged {
			files, err := c.rawDiff("--cached", commit)
			if err != nil {
				return err
			}
			c.addParent(commit, files)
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
