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
	ids, err := parseReceived(input)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	tips, err := survey(ctx, repo, ids, "--all")
	if err != nil {
		return nil, err
	}
	var earlier, onlyMessages []string
	for _, id := range ids {
		var push review.Commits
		if tips[id].bringsCommits {
			if push, err = newCommits(ctx, repo, id, earlier); err != nil {
				return nil, err
			}
		}
		if push.Heads != nil {
			pushes, earlier = append(pushes, push), append(earlier, push.Settings)
		} else if tips[id].isTag {
			onlyMessages = append(onlyMessages, id)
		}
	}
	if len(onlyMessages) > 0 {
		pushes = append(pushes, review.Commits{Heads: onlyMessages, Known: onlyMessages})
	}
	return pushes, nil
}

// parseReceived returns each object that the refs are to name once.
func parseReceived(input io.Reader) (ids []string, _ error) {
	lines, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for line := range strings.Lines(string(lines)) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0:
		case len(fields) != 3 || !isObjectID(fields[0]) || !isObjectID(fields[1]):
			return nil, fmt.Errorf("expected git's pre-receive input, `OLD-ID NEW-ID REF`, not %q", line)
		case git.IsCommitID(fields[1]) && !listed[fields[1]]:
			ids, listed[fields[1]] = append(ids, fields[1]), true
		}
	}
	return ids, nil
}

// newCommits returns what a tip adds to the server's refs and to the push's earlier tips. It has no Heads if
// that is nothing.
func newCommits(ctx context.Context, repo git.Repo, id string, earlier []string) (review.Commits, error) {
	// The walk lists the new commits, and after a dash those at which the known history begins.
	revisions := strings.Join(slices.Concat([]string{id}, earlier), "\n^") + "\n"
	walk, err := repo.Pipe(ctx, strings.NewReader(revisions),
		"rev-list", "--boundary", "--topo-order", "--stdin", "--not", "--all")
	commits := strings.Fields(walk)
	if len(commits) == 0 {
		return review.Commits{}, err
	}
	push := review.Commits{Heads: []string{id}, Settings: commits[0]}
	for _, commit := range commits {
		if known, isBoundary := strings.CutPrefix(commit, "-"); isBoundary {
			push.Known = append(push.Known, known)
		}
	}
	return push, nil
}
