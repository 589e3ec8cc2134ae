package hook

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
)

// Pushed reads git's pre-push input, and returns for each pushed ref the commits that no remote has yet.
func Pushed(ctx context.Context, repo git.Repo, input io.Reader) (branches []review.Branch, err error) {
	lines, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(lines)) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		// The local ref comes as it was typed, and may hold spaces: HEAD@{1 day ago}.
		fields = fields[max(0, len(fields)-4):]
		if len(fields) != 4 || !isObjectID(fields[1]) || !isObjectID(fields[3]) {
			return nil, fmt.Errorf("expected git's pre-push input, `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`, not %q", line)
		}
		branch, isNew, err := unpublished(ctx, repo, fields[1], fields[3])
		if err != nil {
			return nil, err
		}
		if isNew && !slices.Contains(branches, branch) {
			branches = append(branches, branch)
		}
	}
	return branches, nil
}

func isObjectID(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

func unpublished(ctx context.Context, repo git.Repo, local, remote string) (_ review.Branch, isNew bool, _ error) {
	if strings.Trim(local, "0") == "" { // The ref is being deleted.
		return review.Branch{}, false, nil
	}
	// The remote's id is all zeros for a new ref, and unknown here if someone else has pushed.
	listing, err := repo.Output(ctx, "rev-list", "--boundary", "--ignore-missing", local, "--not", "--remotes", remote, "--")
	var published []string
	for line := range strings.SplitSeq(listing, "\n") {
		if id, isBoundary := strings.CutPrefix(line, "-"); isBoundary {
			published = append(published, id)
		}
	}
	branch := review.Branch{Head: local, FromRoot: len(published) == 0}
	if len(published) > 0 {
		branch.Base = published[0]
	}
	// After a merge no one published commit holds everything that others wrote, but the default branch does.
	if len(published) > 1 {
		if name, err := repo.DefaultBranch(ctx); err == nil && strings.Contains(name, "/") {
			branch.Base = name
		}
	}
	return branch, listing != "", err
}
