package review

import (
	"context"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/settings"
	"github.com/vetdiff/vetdiff/review/internal/tree"
	"github.com/vetdiff/vetdiff/review/rule"
)

// DefaultMask returns a function that hides the packs' own formats in any text. It reads no settings.
func DefaultMask(packs []rule.Pack) func(string) string { return settings.DefaultMasker(packs).String }

// Mask hides in a text what a review under the request's settings would, the team's own formats included.
// It also hides the secrets of the request's Paths, which are files relative to the root, wherever they recur.
func Mask(ctx context.Context, request Request, text string) (string, error) {
	changed, err := change.Surroundings(ctx, request.Repo)
	if err != nil {
		return "", err
	}
	account := &ledger.Ledger{}
	loaded, err := settings.Load(ctx, request.settingsSource(), changed, account)
	if err != nil {
		return "", err
	}
	defer loaded.Rules.Close(account)
	files := tree.NewReader(ctx, loaded.Masker, account).Open(changed.Head)
	for _, path := range request.Paths {
		files.File(path)
	}
	return loaded.Masker.String(text), nil
}
