package review

import (
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/report"
)

// secondReview asks the agent. Its findings are only ever added to the rules', and its trouble never fails the review.
func (r *run) secondReview(introduced []*finding) (found []*finding) {
	shown := r.showChange(introduced)
	var opinion agent.Opinion
	if crash := panics.Try(func() {
		opinion = r.request.Agent.Review(r.ctx, shown)
		for _, claim := range opinion.Findings {
			r.rules.byID[claim.Rule.ID] = claim.Rule
			found = append(found, r.newFinding(r.ctx, r.head, r.head.document(claim.File.Path), claim.Rule, claim.Finding))
		}
	}); crash != nil {
		opinion.Account.Incomplete = fmt.Sprintf("crashed: %v", crash.Value)
	}
	opinion.Account.Files = append([]report.HotFile{}, opinion.Account.Files...)
	r.account.SecondReview = &opinion.Account
	return distinct(found)
}

func (r *run) showChange(introduced []*finding) *agent.Change {
	shown := &agent.Change{
		Tree:     r.head,
		Issues:   r.maskedIssues(introduced),
		Settings: r.config.LLM,
		Check: func(path string) []report.Issue {
			if r.head.File(path) == nil {
				return nil
			}
			return r.maskedIssues(distinct(fileCheck{run: r, side: r.head, path: path}.findings()))
		},
		Past: r.change.Past,
		Mask: r.masker.String,
	}
	for _, file := range r.change.Files {
		if file.Path == "" || !r.change.Wants(file.Path) || r.config.Excludes(file.Path) {
			continue
		}
		head := r.head.File(file.Path)
		if head == nil || r.origins.Of(head.Path, head.Text) != "" {
			continue
		}
		changed := agent.ChangedFile{Head: head}
		if file.OldPath != "" {
			changed.Base = r.base.File(file.OldPath)
		}
		for _, hunk := range r.hunksOf(file) {
			changed.Hunks = append(changed.Hunks, agent.Hunk(hunk))
		}
		shown.Files = append(shown.Files, changed)
	}
	for _, commit := range r.change.Commits {
		shown.Messages = append(shown.Messages, r.masker.String(commit.Message))
	}
	return shown
}

func (r *run) maskedIssues(found []*finding) []report.Issue {
	var partial report.Report
	partial.Issues, _ = r.triage(slices.Clone(found))
	r.maskReport(&partial)
	return partial.Issues
}
