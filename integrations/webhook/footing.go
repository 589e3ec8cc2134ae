package webhook

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/ignorefile"
)

// footingOf digests what a review depends on beside its head: the merge bases, the settings at
// the target's tip, and the request's own words. It is empty if git cannot tell.
func footingOf(ctx context.Context, clone git.Repo, tip string, request forge.PullRequest) string {
	bases, err := clone.Output(ctx, "merge-base", "--all", tip, request.Head)
	if err != nil {
		return ""
	}
	settings, err := settingsAt(ctx, clone, tip)
	if err != nil {
		return ""
	}
	return digest(bases, settings, request.Title, request.Description)
}

// settingsAt lists the ids of the files that govern a review.
func settingsAt(ctx context.Context, clone git.Repo, commit string) (string, error) {
	governing := slices.Concat(config.Names, []string{ignorefile.Name, ".vetdiff", ".gitattributes"})
	return clone.Output(ctx, append([]string{"ls-tree", commit, "--"}, governing...)...)
}

func digest(parts ...any) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
