package review

import (
	"context"
	"slices"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/settings"
	"github.com/vetdiff/vetdiff/review/report"
)

// Rules describes the rules that the request picks, or else all that there are, a team's own included.
func Rules(ctx context.Context, request Request) ([]report.Rule, error) {
	changed, err := change.Surroundings(ctx, request.Repo)
	if err != nil {
		return nil, err
	}
	if len(request.Rules) == 0 {
		request.Rules = []string{report.ModelPack}
		for _, pack := range request.Packs {
			request.Rules = append(request.Rules, pack.Name)
		}
	}
	account := &ledger.Ledger{}
	loaded, err := settings.Load(ctx, request.settingsSource(), changed, account)
	if err != nil {
		return nil, err
	}
	defer loaded.Rules.Close(account)
	for _, each := range agent.Rules() {
		picks := func(name string) bool { return config.Picks([]string{config.Normal(name)}, each.ID) }
		if slices.ContainsFunc(request.Rules, picks) {
			loaded.Rules.Add(each)
		}
	}
	return loaded.Rules.Describe(), nil
}
