// Package secondreview shows a change to a model's agent, and turns its claims into findings.
package secondreview

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/check"
	"github.com/vetdiff/vetdiff/review/internal/compare"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/triage"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Stage holds what the second review needs.
type Stage struct {
	check.Checker
	Agent  agent.Reviewer
	Change *change.Change
	Head   *check.Side
	// Base compares the head with its first parent. In a scan its earlier side is nil.
	Base   *compare.Comparison
	FailOn report.Severity
	// Title and Description are the pull request's, as they were written.
	Title, Description string
}

// Run asks the agent, whose findings are only ever added to the rules'. Its trouble fails the
// review only if its issues could have blocked, since a pass would then rest on its silence.
func (s Stage) Run(ctx context.Context, introduced []*finding.Finding) ([]*finding.Finding, *report.SecondReview) {
	shown := s.show(ctx, introduced)
	var opinion agent.Opinion
	var found []*finding.Finding
	if crash := panics.Try(func() {
		opinion = s.Agent.Review(ctx, shown)
		for _, claim := range opinion.Findings {
			s.Settings.Rules.Add(claim.Rule)
			found = append(found, finding.New(ctx, claim.Rule, claim.Finding))
		}
	}); crash != nil {
		opinion.Account.Incomplete, opinion.Failed = fmt.Sprintf("crashed: %v", crash.Value), true
	}
	if opinion.Failed && slices.ContainsFunc(shown.Files, s.couldBlock) {
		s.Ledger.Fail("", report.ModelPack, errors.New("the model's issues would block, and its review is incomplete"))
	}
	opinion.Account.Files = append([]report.HotFile{}, opinion.Account.Files...)
	return finding.Distinct(found), &opinion.Account
}

func (s Stage) couldBlock(file agent.ChangedFile) bool {
	return slices.ContainsFunc(agent.Rules(), func(each *rule.Rule) bool {
		subject := config.Subject{Rule: each.ID, Path: file.Head.Path}
		return s.Settings.Config.SeverityOf(subject, each.Severity) >= s.FailOn
	})
}

func (s Stage) show(ctx context.Context, introduced []*finding.Finding) *agent.Change {
	shown := &agent.Change{
		Tree:     modelsTree{s.Head.Tree},
		Issues:   s.maskedIssues(introduced),
		Settings: s.Settings.Config.LLM,
		Check:    func(path string) []report.Issue { return s.maskedIssues(s.checkWhole(ctx, path)) },
		Past:     s.Change.Past,
		Mask:     s.Settings.Masker.String,
	}
	if s.Base.Earlier != nil {
		shown.Base = modelsTree{s.Base.Earlier}
	}
	for _, file := range s.Change.Files {
		if !s.Settings.Config.Excludes(file.Name()) {
			shown.Paths = append(shown.Paths, agent.ChangedPath{Head: file.Path, Base: file.OldPath})
		}
		if file.Path == "" || !s.Change.Wants(file.Path) || s.Settings.Config.Excludes(file.Path) {
			continue
		}
		head := s.Head.Tree.File(file.Path)
		if head == nil || s.OriginOf(s.Head, head) != "" {
			continue
		}
		changed := agent.ChangedFile{Head: document.ForModels(head)}
		if file.OldPath != "" {
			changed.Base = document.ForModels(s.Base.Earlier.File(file.OldPath))
		}
		for _, hunk := range s.Base.Hunks(file.Path) {
			changed.Hunks = append(changed.Hunks, agent.Hunk(hunk))
		}
		shown.Files = append(shown.Files, changed)
	}
	for _, commit := range s.Change.Commits {
		shown.Messages = append(shown.Messages, s.maskedProse(commit.Message))
	}
	shown.Title, shown.Description = s.maskedProse(s.Title), s.maskedProse(s.Description)
	return shown
}

func (s Stage) maskedProse(text string) string {
	// Plain values are hidden only in a text that has a path.
	return s.Settings.Masker.String(string(s.Settings.Masker.Apply("COMMIT_EDITMSG", []byte(text)).ForPeople))
}

// checkWhole returns what a scan of one file would find.
func (s Stage) checkWhole(ctx context.Context, path string) []*finding.Finding {
	if s.Head.Tree.File(path) == nil {
		return nil
	}
	unlisted := s.Checker
	unlisted.Wants = func(string) bool { return false }
	files := []change.File{{Path: path}}
	scanned := check.Head(s.Head.Tree, nil, files)
	found := finding.Distinct(unlisted.File(ctx, scanned, check.Job{Path: path}))
	return append(found, unlisted.Change(ctx, scanned, nil, files).Head...)
}

func (s Stage) maskedIssues(found []*finding.Finding) []report.Issue {
	var partial report.Report
	partial.Issues, _ = triage.Issues(found, s.Settings, s.Change.Wants)
	triage.Mask(s.Settings.Masker, &partial)
	return partial.Issues
}
