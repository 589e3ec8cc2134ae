package change

import (
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// Push is what a commit or tag adds to all that the remotes are known to have, the commit remote included.
func Push(ctx context.Context, repo git.Repo, local, remote string) (*Change, error) {
	return open(ctx, repo.AsStored(), func(c *Change) (err error) {
		c.Compared.Description = "the push of " + shortened(local)
		if c.Tags, err = c.tagsBehind(local); err != nil {
			return err
		}
		// A tag may name a tree or a blob.
		if c.Compared.Head, err = c.resolveIfAny(local); err != nil || c.Compared.Head == "" {
			c.Head = c.newSnapshot("", nil)
			return err
		}
		// The remote's id is all zeros for a new ref, and unknown here if someone else has pushed.
		unpublished := []string{"--ignore-missing", c.Compared.Head, "--not", "--remotes", remote}
		if c.Commits, err = c.log(unpublished...); err != nil {
			return err
		}
		parents, err := c.published(unpublished)
		if err != nil {
			return err
		}
		c.Compared.Base, c.Head = parents[0], c.newSnapshot(c.Compared.Head, nil)
		for _, parent := range parents {
			files, err := c.diffCommits(parent, c.Compared.Head)
			if err != nil {
				return err
			}
			c.addParent(parent, files)
		}
		return nil
	})
}

// published returns the newest published commits that the push builds on. An empty id stands for none.
func (c *Change) published(unpublished []string) ([]string, error) {
	if len(c.Commits) == 0 {
		return []string{c.Compared.Head}, nil
	}
	listing, err := c.repo.Output(c.ctx,
		slices.Concat([]string{"rev-list", "--boundary"}, unpublished, []string{"--"})...)
	var boundary []string
	for line := range strings.SplitSeq(listing, "\n") {
		if id, isBoundary := strings.CutPrefix(line, "-"); isBoundary {
			boundary = append(boundary, id)
		}
	}
	if err != nil || len(boundary) <= 1 {
		return []string{strings.Join(boundary, "")}, err
	}
	listing, err = c.repo.Output(c.ctx, append([]string{"merge-base", "--independent"}, boundary...)...)
	return strings.Fields(listing), err
}
