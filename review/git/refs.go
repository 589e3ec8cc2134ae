package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	const upstream, origin = "refs/remotes/upstream/HEAD", "refs/remotes/origin/"
	candidates := []string{upstream, origin + "HEAD"}
	for _, prefix := range []string{origin, "refs/heads/"} {
		for _, name := range []string{"main", "master", "trunk", "develop"} {
			candidates = append(candidates, prefix+name)
		}
	}
	listing, err := r.Output(
		ctx, append([]string{"for-each-ref", "--format=%(refname) %(refname:short) %(symref:short)"}, candidates...)...)
	if err != nil {
		return "", explainNoRepository(err)
	}
	shortNames := map[string]string{}
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		shortNames[fields[0]] = fields[len(fields)-1]
	}
	found := slices.DeleteFunc(slices.Clone(candidates), func(ref string) bool { return shortNames[ref] == "" })
	if len(found) > 1 && found[0] == upstream && strings.HasPrefix(found[1], origin) &&
		r.isStale(ctx, upstream, found[1]) {
		found = found[1:]
	}
	if len(found) > 0 {
		return shortNames[found[0]], nil
	}
	return "", errors.New("found no default branch (origin/HEAD, main, master, trunk or develop); " +
		"name one with --base, or use --staged or `vetdiff scan`")
}

// isStale reports whether a fork's upstream would blame HEAD for commits that the fork's own default branch has:
// that is, whether HEAD left the fork's branch later than it left the upstream's.
func (r Repo) isStale(ctx context.Context, upstream, fork string) bool {
	leftFork, err := r.Output(ctx, "merge-base", fork, "HEAD")
	if err != nil {
		return false
	}
	_, err = r.Output(ctx, "merge-base", "--is-ancestor", leftFork, upstream)
	return ExitedWith(err, 1)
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
	return "", fmt.Errorf("%w: their histories are unrelated; name another --base, or use `vetdiff scan`",
		ErrNoMergeBase)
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
