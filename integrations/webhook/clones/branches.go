package clones

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// Scanned is the folder of refs that holds a repository's branches and tags, as heads/NAME and tags/NAME.
const Scanned = "refs/scanned/"

// FetchAll brings in every branch and tag, and those of the commits that the forge still has.
// The caller must be the repository's only scan.
func (c *Cache) FetchAll(
	ctx context.Context, remote git.Remote, repo, sampleID string, commits []string,
) (Fetched, error) {
	return c.hold(ctx, repo, sampleID, func(cl *clone) (string, error) {
		// Only a fetch that was killed can have left locks.
		_ = filepath.WalkDir(filepath.Join(cl.Dir, Scanned), func(path string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(path, ".lock") {
				_ = os.Remove(path)
			}
			return nil
		})
		err := cl.Fetch(ctx, remote, []string{"--prune"}, "+refs/heads/*:"+Scanned+"heads/*",
			"+refs/tags/*:"+Scanned+"tags/*")
		if err != nil {
			return "", err
		}
		for _, commit := range commits {
			if _, err := cl.Output(ctx, "cat-file", "-e", commit); err != nil {
				// It was overwritten before we came. The forge may have dropped it too.
				_ = cl.Fetch(ctx, remote, nil, commit)
			}
		}
		return "", ctx.Err()
	})
}
