package forge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/render/markdown"
	"github.com/vetdiff/vetdiff/review/report"
)

// SuggestionStyle is how a forge knows which lines a suggestion replaces.
type SuggestionStyle int

// The styles.
const (
	// SuggestByRange replaces the lines that the comment stands on.
	SuggestByRange SuggestionStyle = iota
	// SuggestByOffset counts lines above and below the comment's one.
	SuggestByOffset
	// SuggestInWords is for a forge that shows a suggestion but cannot apply it.
	SuggestInWords
)

// These keep a thread far below the smallest limit on a comment's size.
const (
	maxSuggestionLines = 100
	maxSuggestionBytes = 16_000
	maxTraceSteps      = 10
)

// newThread writes the comment for an issue, unless the diff has no place for it.
func (s Situation) newThread(issue report.Issue) (NewThread, bool) {
	file := s.Diff.Files[issue.Path]
	line := file.firstShown(issue.Line, max(issue.Line, issue.EndLine))
	if line == 0 {
		return NewThread{}, false
	}
	thread := NewThread{
		Fingerprint: issue.Fingerprint, Severity: issue.Severity, Path: issue.Path, StartLine: line, Line: line,
	}
	parts := []string{fmt.Sprintf("**%s:** %s", render.Level(issue), prose(render.Message(issue)))}
	if issue.Help != "" {
		parts = append(parts, "**help:** "+prose(issue.Help))
	}
	if len(issue.Trace) > 0 {
		parts = append(parts, trace(issue.Trace))
	}
	if issue.Suggestion() != nil {
		fix, ok := suggest(issue.Fix, &thread, file, s.Server.Suggestions)
		if ok {
			parts = append(parts, fix)
		} else if issue.Fix.Safe {
			parts = append(parts, "`vetdiff fix` makes this change.")
		}
	}
	if explanation := s.explanation(issue); explanation != "" {
		parts = append(parts, folded("Why this matters", explanation))
	}
	marker := Thread{
		Stem: report.Stem(issue.Fingerprint), Rule: issue.Rule, Path: issue.Path,
		secret: issue.Secret, standing: open, anchor: s.Report.SecondReview.AnchorOf(issue), twin: issue.Twin,
	}.marker()
	parts = append(parts, s.footer(issue), marker)
	thread.Body = strings.Join(parts, "\n\n")
	return thread, true
}

// footer names the rule and its weakness, and the ways to dismiss the issue that work under the request's settings.
func (s Situation) footer(issue report.Issue) string {
	rule := markdown.Code(issue.Rule)
	if issue.CWE != 0 {
		rule += ", " + markdown.Link(fmt.Sprint("CWE-", issue.CWE), render.WeaknessURL(issue.CWE))
	}
	var ways []string
	reply := markdown.Code("/vetdiff ignore " + issue.Fingerprint + " REASON")
	switch dismissers := s.Report.Dismissers; {
	case len(dismissers.Approvers) > 0:
		ways = append(ways, "ask "+approvers(s.Report)+" to reply "+reply)
	case !dismissers.Restricted && dismissers.NeedsAnother(issue):
		ways = append(ways, "ask a reviewer to reply "+reply)
	case !dismissers.Restricted:
		ways = append(ways, "reply "+reply)
	}
	if !s.Report.ForbidsSuppressions {
		ways = append(ways, "run "+markdown.Code(render.IgnoreCommand(issue)))
	} else if len(ways) == 0 {
		entry := markdown.Code(ignorefile.For(issue, "REASON").String())
		ways = append(ways, fmt.Sprintf("a maintainer can add %s to `%s` on the target branch", entry, ignorefile.Name))
	}
	return fmt.Sprintf("Rule %s. If this is intended, %s.", rule, strings.Join(ways, ", or "))
}

// explanation is the rule's own account of a security issue. Only the built-in packs' Markdown is trusted.
func (s Situation) explanation(issue report.Issue) string {
	text := strings.TrimSpace(render.RuleOf(s.Report, issue).Explanation)
	if issue.CWE == 0 || text == "" {
		return ""
	}
	if !slices.Contains([]string{"security", "secret-scan", "infra", "dependencies"}, issue.Pack()) {
		return "Explanation: " + prose(text)
	}
	// GitLab would take a line that starts with a slash for a quick action.
	return strings.ReplaceAll(text, "\n/", "\n /")
}

func folded(title, text string) string {
	return fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n\n</details>", title, strings.TrimSpace(text))
}

func prose(text string) string { return markdown.Text(fmt.Sprintf("%.1500s", text)) }

func trace(steps []report.Step) string {
	var lines []string
	for i, step := range steps {
		if i < maxTraceSteps-1 || i == len(steps)-1 {
			lines = append(lines, fmt.Sprintf("1. %s %s: %s",
				markdown.Code(fmt.Sprintf("%.200s:%d", step.Path, step.Line)),
				markdown.Text(fmt.Sprintf("%.100s", step.Message)),
				markdown.Code(fmt.Sprintf("%.120s", strings.TrimSpace(step.Excerpt)))))
		}
	}
	return strings.Join(lines, "\n")
}

// suggest writes the fix as a suggestion, and moves the thread onto its lines where the forge needs that.
func suggest(fix *report.Fix, thread *NewThread, file FileDiff, style SuggestionStyle) (string, bool) {
	edit, ok := joined(fix.Edits)
	if !ok || edit.EndLine-edit.Line >= maxSuggestionLines || len(edit.Text) > maxSuggestionBytes {
		return "", false
	}
	block, ok := markdown.Block("suggestion", edit.Text)
	switch {
	case !ok:
		return "", false
	case style == SuggestInWords && edit.Text == "":
		return fmt.Sprintf("**fix:** delete %s.", lineRange(edit)), true
	case style == SuggestInWords:
		return fmt.Sprintf("**fix:** replace %s with\n\n%s", lineRange(edit), block), true
	case style == SuggestByOffset && edit.Line <= thread.Line && thread.Line <= edit.EndLine:
		return markdown.Block(fmt.Sprintf("suggestion:-%d+%d", thread.Line-edit.Line, edit.EndLine-thread.Line),
			edit.Text)
	case style == SuggestByRange && file.Shows(edit.Line, edit.EndLine):
		thread.StartLine, thread.Line = edit.Line, edit.EndLine
		return block, true
	}
	return "", false
}

// joined makes one edit of adjacent ones. A part of a fix is not safe, so there is no suggestion otherwise.
func joined(edits []report.Edit) (report.Edit, bool) {
	if len(edits) == 0 {
		return report.Edit{}, false
	}
	whole := edits[0]
	for _, edit := range edits[1:] {
		if edit.Line != whole.EndLine+1 {
			return whole, false
		}
		whole.EndLine, whole.Text = edit.EndLine, whole.Text+edit.Text
	}
	return whole, whole.Line <= whole.EndLine
}

func lineRange(edit report.Edit) string {
	if edit.Line == edit.EndLine {
		return fmt.Sprintf("line %d", edit.Line)
	}
	return fmt.Sprintf("lines %d to %d", edit.Line, edit.EndLine)
}
