package forge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/render/markdown"
	"github.com/vetdiff/vetdiff/review/report"
)

const (
	// groupStem stands in the marker of a thread that lists many warnings of one rule.
	groupStem = "all"
	// smallestGroup leaves a few warnings their own threads, where each has its suggestion.
	smallestGroup = 4
	// maxPlacesBytes keeps the list well within every forge's limit.
	maxPlacesBytes = 40_000
)

func (t Thread) isGroup() bool { return t.Stem == groupStem }

// isStyle reports whether the issue is only untidy, so that it need not be discussed by itself.
func isStyle(issue report.Issue) bool {
	return issue.Severity < report.Error && issue.CWE == 0 && !issue.Secret &&
		issue.Pack() != report.ModelPack && issue.Pack() != "dependencies"
}

// grouped returns the issues of each thread to open, in the order of their first.
func grouped(issues []report.Issue) (groups [][]report.Issue) {
	byRule := styleByRule(issues)
	for _, issue := range issues {
		switch alike := byRule[issue.Rule]; {
		case !isStyle(issue) || len(alike) < smallestGroup:
			groups = append(groups, []report.Issue{issue})
		case alike[0].Fingerprint == issue.Fingerprint:
			groups = append(groups, alike)
		}
	}
	return groups
}

func styleByRule(issues []report.Issue) map[string][]report.Issue {
	byRule := map[string][]report.Issue{}
	for _, issue := range issues {
		if isStyle(issue) {
			byRule[issue.Rule] = append(byRule[issue.Rule], issue)
		}
	}
	return byRule
}

// followGroups gives each group's thread the unthreaded issues of its rule, and adds them to threads.
// It returns how many of those threads are open.
func (p *Plan) followGroups(
	s Situation, earlier []Thread, unthreaded []report.Issue, threads map[string]Thread,
) (count int) {
	byRule, seen := styleByRule(unthreaded), map[string]bool{}
	for _, thread := range earlier {
		if !thread.isGroup() {
			continue
		}
		next := thread
		switch issues := byRule[thread.Rule]; {
		case seen[thread.Rule]:
			next.standing = duplicate
		case len(issues) > 0:
			count++
			for _, issue := range issues {
				threads[issue.Fingerprint] = thread
			}
			_, _, addition := readMarker(thread.Body)
			if body := s.groupText(issues) + addition; !sameText(body, thread.Body) {
				p.restate(thread, open, body)
			}
		case !thread.standing.closed() && len(s.Report.Failures) == 0 && s.Report.Finished(thread.Rule, ""):
			next.standing = fixed
			if slices.ContainsFunc(s.Report.Suppressed, func(s report.Suppression) bool {
				return s.Rule == thread.Rule
			}) {
				next.standing = dismissed
			}
		}
		if seen[thread.Rule] = true; next.standing != thread.standing {
			p.restate(thread, next.standing, thread.restated(next))
		}
	}
	return count
}

// threadFor stands a group's thread on the first of its places that the diff shows.
func (s Situation) threadFor(issues []report.Issue) (NewThread, bool) {
	for _, issue := range issues {
		if thread, ok := s.newThread(issue); ok {
			if len(issues) > 1 {
				thread.Body = s.groupText(issues)
			}
			return thread, true
		}
	}
	return NewThread{}, false
}

func (s Situation) groupText(issues []report.Issue) string {
	first, fixable := issues[0], 0
	var places strings.Builder
	for i, issue := range issues {
		if issue.Fix != nil && issue.Fix.Safe {
			fixable++
		}
		if places.Len() > maxPlacesBytes {
			continue
		}
		place := markdown.Link(markdown.Code(fmt.Sprintf("%.200s:%d", issue.Path, issue.Line)), s.lineURL(issue))
		if fmt.Fprintf(&places, "- %s: %s\n", place, prose(issue.Message)); places.Len() > maxPlacesBytes &&
			i+1 < len(issues) {
			fmt.Fprintf(&places, "- and %d more, which `vetdiff review` lists\n", len(issues)-i-1)
		}
	}
	count := report.Counted(len(issues), "place")
	parts := []string{
		fmt.Sprintf("**%s in %s:** %s", first.Severity, count, prose(render.RuleSummary(s.Report, first))),
	}
	switch {
	case fixable == len(issues):
		parts = append(parts, "`vetdiff fix` mends them all.")
	case fixable > 0:
		parts = append(parts, fmt.Sprintf("`vetdiff fix` mends %d of them.", fixable))
	case first.Help != "":
		parts = append(parts, "**help:** "+prose(first.Help))
	}
	marker := Thread{Stem: groupStem, Rule: first.Rule, standing: open}.marker()
	parts = append(parts, folded("The places", places.String()), "Rule "+markdown.Code(first.Rule)+".", marker)
	return strings.Join(parts, "\n\n")
}
