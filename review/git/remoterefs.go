package git

import (
	"context"
	"slices"
	"strings"
)

// RemoteRefs returns the ids of the remote's refs that match the patterns, by full name. It needs no repository.
func (r Repo) RemoteRefs(ctx context.Context, remote Remote, patterns ...string) (map[string]string, error) {
	r.Env = slices.Concat(r.Env, remote.environment())
	listing, err := r.Output(ctx, append([]string{"ls-remote", remoteName}, patterns...)...)
	ids := map[string]string{}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		// An annotated tag is followed by what it points at.
		if !strings.HasSuffix(name, "^{}") {
			ids[name] = id
		}
	}
	return ids, err
}
