package review

import (
	"context"
	"slices"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/report"
)

// exempted finds the watched subjects' issues that an exemption hides, such as an entry of secrets.allow.
// A rule does not say what it spared, so the watched rules run once more, without the exemptions.
func (s *session) exempted(ctx context.Context, request Request, result *report.Report) ([]report.Issue, error) {
	exempting := config.SchemaOf(request.Packs).Exempting(s.settings.Config)
	watched := map[report.Subject]bool{}
	var rules, paths []string
	for _, each := range request.Watched {
		if slices.Contains(exempting, report.PackOf(each.Rule)) && s.settings.Rules.Rule(each.Rule) != nil {
			watched[each], rules, paths = true, append(rules, each.Rule), append(paths, each.Path)
		}
	}
	again := request
	again.Rules, again.dropsExemptions = slices.Compact(slices.Sorted(slices.Values(rules))), true
	again.Watched, again.Texts, again.Agent, again.Progress = nil, nil, nil, nil
	if tree, isTree := request.Target.(Tree); isTree {
		checked := map[string]bool{}
		for _, file := range result.Files {
			checked[file.Path] = true
		}
		paths = slices.DeleteFunc(paths, func(path string) bool { return !checked[path] })
		again.Target = Tree{Commit: tree.Commit, Only: paths}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	unexempted, err := Run(ctx, again)
	if err != nil {
		return nil, err
	}
	place := func(issue report.Issue) [2]string { return [2]string{report.Stem(issue.Fingerprint), issue.Path} }
	reported := map[[2]string]bool{}
	for _, issue := range withDismissed(result) {
		reported[place(issue)] = true
	}
	return slices.DeleteFunc(withDismissed(unexempted), func(issue report.Issue) bool {
		return reported[place(issue)] || !watched[report.Subject{Rule: issue.Rule, Path: issue.Path}]
	}), nil
}

func withDismissed(result *report.Report) []report.Issue {
	issues := slices.Clone(result.Issues)
	for _, dismissed := range result.Suppressed {
		issues = append(issues, dismissed.Issue)
	}
	return issues
}
