package hook

import (
	"context"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// tip is an object that a pushed ref is to name.
type tip struct {
	// isTag marks an annotated tag, whose message is new even if its commit is not.
	isTag bool
	// bringsCommits says that it leads to commits which the known refs do not.
	bringsCommits bool
}

// survey describes all tips with two git commands, since `git push --tags` may list thousands that bring nothing.
// The known refs are given as an option of rev-list, such as --all.
func survey(ctx context.Context, repo git.Repo, ids []string, knownRefs string) (map[string]tip, error) {
	listing, err := repo.Pipe(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"),
		"rev-list", "--stdin", "--not", knownRefs)
	if err != nil {
		return nil, err
	}
	isNew := map[string]bool{}
	for commit := range strings.FieldsSeq(listing) {
		isNew[commit] = true
	}
	// The suffix asks for the object that an id's tags lead to.
	listing, err = repo.Pipe(ctx, strings.NewReader(strings.Join(ids, "^{}\n")+"^{}\n"),
		"cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return nil, err
	}
	tips := map[string]tip{}
	for i, target := range strings.SplitN(listing, "\n", len(ids)) {
		tips[ids[i]] = tip{isTag: target != ids[i], bringsCommits: isNew[target]}
	}
	return tips, nil
}
