package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
)

// receiveHookPath uses the folder pre-receive.d where there is one. Gitea and Forgejo run each
// file in it, and write the hook itself anew whenever they resynchronise.
func receiveHookPath(hook string) string {
	if info, err := os.Stat(hook + ".d"); err == nil && info.IsDir() {
		return filepath.Join(hook+".d", "vetdiff")
	}
	return hook
}

func checkIsServer(ctx context.Context, repo git.Repo) error {
	bare, err := repo.Output(ctx, "rev-parse", "--is-bare-repository")
	if err == nil && bare != "true" {
		return errors.New(
			"a pre-receive hook belongs in the server's bare repository; name it with --repo, or use --pre-push here")
	}
	return err
}

// Received reads git's pre-receive input, and returns for each pushed ref the commits that the server does not have
// yet. Each has its own tip's ignore file, so that a dismissal can be pushed along with what it dismisses.
func Received(ctx context.Context, repo git.Repo, input io.Reader) (pushes []review.Commits, _ error) {
	lines, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	var tips []string
	for line := range strings.Lines(string(lines)) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0:
		case len(fields) != 3 || !isObjectID(fields[0]) || !isObjectID(fields[1]):
			return nil, fmt.Errorf("expected git's pre-receive input, `OLD-ID NEW-ID REF`, not %q", line)
		case git.IsCommitID(fields[1]) && !slices.Contains(tips, fields[1]):
			tips = append(tips, fields[1])
		}
	}
	var earlier []string
	for _, tip := range tips {
		// The walk lists the new commits, and after a dash those at which the known history begins.
		walk, err := repo.Output(ctx,
			slices.Concat([]string{"rev-list", "--boundary", "--topo-order", tip, "--not", "--all"}, earlier)...)
		if err != nil {
			return nil, err
		}
		if ids := strings.Fields(walk); len(ids) > 0 {
			push := review.Commits{Heads: []string{tip}, Settings: ids[0]}
			for _, id := range ids {
				if known, isBoundary := strings.CutPrefix(id, "-"); isBoundary {
					push.Known = append(push.Known, known)
				}
			}
			pushes, earlier = append(pushes, push), append(earlier, ids[0])
		} else if kind, _ := repo.Output(ctx, "cat-file", "-t", tip); kind == "tag" {
			// Only its message is new.
			pushes = append(pushes, review.Commits{Heads: []string{tip}, Known: []string{tip}})
		}
	}
	return pushes, nil
}
