package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// Level is the issue's severity, and says so if a model raised it.
func Level(issue report.Issue) string {
	if issue.Pack() == report.ModelPack {
		return issue.Severity.String() + " from a model"
	}
	return issue.Severity.String()
}

// Message is the issue's message for a place that also shows its Level, which has named the model already.
func Message(issue report.Issue) string { return strings.TrimPrefix(issue.Message, "a model says: ") }

// RuleOf returns the description of an issue's rule. It is empty for a rule that the report does not list.
func RuleOf(r *report.Report, issue report.Issue) report.Rule {
	if i := slices.IndexFunc(r.Rules, func(rule report.Rule) bool { return rule.ID == issue.Rule }); i >= 0 {
		return r.Rules[i]
	}
	return report.Rule{}
}

// RuleSummary says in one line what the issue's rule finds.
func RuleSummary(r *report.Report, issue report.Issue) string {
	return strings.TrimSuffix(cmp.Or(RuleOf(r, issue).Summary, issue.Message), ".")
}

// Tally is the report's summary, followed by its Caveats.
func Tally(r *report.Report) string {
	return strings.Join(append([]string{r.Summary}, Caveats(r)...), "; ")
}

// Caveats counts what a verdict does not cover, so that a pass is not taken for more than it is.
func Caveats(r *report.Report) (caveats []string) {
	for _, gap := range r.Gaps {
		if !slices.Contains(caveats, gap.Summary) {
			caveats = append(caveats, gap.Summary)
		}
	}
	if len(r.Suppressed) > 0 {
		caveats = append(caveats, report.Counted(len(r.Suppressed), "issue")+" dismissed")
	}
	passedOver := 0
	for _, skipped := range r.Skipped {
		if skipped.Source {
			passedOver++
		}
	}
	if passedOver > 0 {
		caveats = append(caveats, report.Counted(passedOver, "source file")+" passed over")
	}
	if len(r.Loosened) > 0 {
		caveats = append(caveats, report.Counted(len(r.Loosened), "setting")+" loosened")
	}
	return caveats
}

// IgnoreCommand is the shell command that dismisses the issue.
func IgnoreCommand(issue report.Issue) string {
	command := "vetdiff ignore " + issue.Fingerprint
	// Identical issues in two files differ only in their path. One that is masked cannot be given, and is looked for.
	if path := issue.Path; path != "" && !strings.Contains(path, "***") {
		const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
		if strings.Trim(path, plain) != "" {
			path = "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
		}
		command += " --path " + path
	}
	return command + ` --reason "..."`
}
