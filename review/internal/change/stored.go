package change

import (
	"context"
	"errors"
	"slices"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/internal/objects"
)

// Commits is what the heads, which may be tags, lead to and the known commits do not. Ids that the repository lacks
// are passed over. Its head, which holds the settings, is that commit's tree, or empty.
func Commits(ctx context.Context, repo git.Repo, heads, known []string, settings string) (*Change, error) {
	return open(ctx, repo, func(c *Change) (err error) {
		c.Compared.Description, c.Compared.Head = "the new commits", settings
		c.Head = c.newSnapshot(settings, nil)
		for _, head := range heads {
			tags, err := c.tagsBehind(head)
			if err != nil && !errors.Is(err, objects.ErrMissing) {
				return err
			}
			c.Tags = append(c.Tags, tags...)
		}
		if len(heads) > 0 {
			c.Commits, err = c.log(slices.Concat([]string{"--ignore-missing"}, heads, []string{"--not"}, known)...)
		}
		return err
	})
}

// Tree is the whole files of a commit, or only those of the paths that it has.
func Tree(ctx context.Context, repo git.Repo, commit string, only []string) (*Change, error) {
	return open(ctx, repo, func(c *Change) (err error) {
		if c.Compared.Head, err = c.resolve(commit); err != nil {
			return err
		}
		c.Compared.Description = "the files of " + shortened(commit)
		if c.Files, err = c.diffCommits("", c.Compared.Head); len(only) > 0 {
			only = slices.Sorted(slices.Values(only))
			c.Files = slices.DeleteFunc(c.Files, func(file File) bool {
				_, wanted := slices.BinarySearch(only, file.Path)
				return !wanted
			})
		}
		c.Head = c.newSnapshot(c.Compared.Head, c.Files)
		return err
	})
}
