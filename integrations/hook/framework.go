package hook

import (
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
)

// FrameworkTarget works out what the pre-commit framework asks to have reviewed. The framework does not say how it
// was called, so that is told from its variables and from the files that it names. Paths is nil for the whole target.
func FrameworkTarget(
	ctx context.Context, repo git.Repo, getenv func(string) string, files []string,
) (target review.Target, paths []string, err error) {
	if from, to := getenv("PRE_COMMIT_FROM_REF"), getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		return review.Branch{Base: from, Head: to, AsStored: true}, nil, nil
	}
	// Git names the index to the hooks of a commit.
	if getenv("GIT_INDEX_FILE") != "" || len(files) == 0 {
		return review.Staged{}, nil, nil
	}
	status, err := repo.Output(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	if err != nil {
		return nil, nil, err
	}
	// A plain `pre-commit run` names only staged files, and has put their unstaged edits away.
	staged := map[string]bool{}
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) > len("XY ") && entry[1] == ' ' {
			staged[entry[len("XY "):]] = true
		}
	}
	if slices.ContainsFunc(files, func(file string) bool { return !staged[strings.TrimPrefix(file, "./")] }) {
		return review.Files{}, files, nil
	}
	return review.Staged{}, nil, nil
}
