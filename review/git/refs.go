package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Root returns the top folder of the work tree.
func (r Repo) Root(ctx context.Context) (string, error) {
	root, err := r.Output(ctx, "rev-parse", "--show-toplevel")
	return root, explainNoRepository(err)
}

// Prefix returns the path from the root to Dir, ending in a slash unless it is empty.
// It is also the check that Dir is in a repository at all.
func (r Repo) Prefix(ctx context.Context) (string, error) {
	prefix, err := r.Output(ctx, "rev-parse", "--show-prefix")
	return prefix, explainNoRepository(err)
}

// ErrNoRepository is returned outside any repository.
var ErrNoRepository = errors.New("not in a git repository; run this inside one, or use `vetdiff scan` for plain files")

func explainNoRepository(err error) error {
	if failed, ok := errors.AsType[*Error](err); ok && strings.Contains(failed.Stderr, "not a git repository") {
		return ErrNoRepository
	}
	return err
}

// DefaultBranch finds the branch that others are merged into, preferring the remote's copy.
func (r Repo) DefaultBranch(ctx context.Context) (string, error) {
	candidates := []string{"refs/remotes/upstream/HEAD", "refs/remotes/origin/HEAD"}
	for _, prefix := range []string{"refs/remotes/origin/", "refs/heads/"} {
		for _, name := range []string{"main", "master", "trunk", "develop"} {
			candidates = append(candidates, prefix+name)
		}
	}
	listing, err := r.Output(ctx, append([]string{"for-each-ref", "--format=%(refname) %(refname:short) %(symref:short)"}, candidates...)...)
	if err != nil {
		return "", explainNoRepository(err)
	}
	shortNames := map[string]string{}
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		shortNames[fields[0]] = fields[len(fields)-1]
	}
	for _, candidate := range candidates {
		if name, ok := shortNames[candidate]; ok {
			return name, nil
		}
	}
	return "", errors.New("found no default branch (origin/HEAD, main, master, trunk or develop); name one with --base, or use --staged or `vetdiff scan`")
}

// ErrNoMergeBase is returned for commits with no common ancestor in this clone.
var ErrNoMergeBase = errors.New("no merge base")

// MergeBase returns the best common ancestor of two commit ids.
func (r Repo) MergeBase(ctx context.Context, base, head string) (string, error) {
	id, err := r.Output(ctx, "merge-base", base, head)
	switch {
	case !ExitedWith(err, 1):
		return id, err
	case r.IsShallow(ctx):
		return "", fmt.Errorf("%w in this shallow clone; deepen it with `git fetch --unshallow`", ErrNoMergeBase)
	}
	return "", fmt.Errorf("%w: their histories are unrelated; name another --base, or use `vetdiff scan`", ErrNoMergeBase)
}

// IsShallow reports whether the clone lacks part of its history.
func (r Repo) IsShallow(ctx context.Context) bool {
	answer, _ := r.Output(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// IsPartial reports whether the clone fetches objects on demand.
func (r Repo) IsPartial(ctx context.Context) bool {
	_, err := r.Output(ctx, "config", "--get-regexp", `^remote\..*\.promisor$`, "true")
	return err == nil
}
