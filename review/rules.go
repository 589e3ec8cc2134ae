package review

import (
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/mask"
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
	r := &run{ctx: ctx, request: request, change: changed, masker: &mask.Masker{}}
	if err := r.loadSettings(); err != nil {
		return nil, err
	}
	defer r.closePacks(r.rules)
	for _, each := range agent.Rules() {
		if slices.ContainsFunc(request.Rules, func(name string) bool { return config.Picks([]string{config.Normal(name)}, each.ID) }) {
			r.rules.byID[each.ID] = each
		}
	}
	return r.rules.describe(), nil
}

func (s *ruleSet) describe() (rules []report.Rule) {
	for _, each := range s.byID {
		rules = append(rules, report.Rule{
			ID: each.ID, Severity: each.Severity, CWE: each.CWE, Summary: each.Doc.Summary, Explanation: each.Doc.Explanation,
		})
	}
	slices.SortFunc(rules, func(a, b report.Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules
}
