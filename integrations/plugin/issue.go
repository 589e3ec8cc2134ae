package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// issue is a finding as the protocol writes it. Only the line and the message are required.
type issue struct {
	Rule      string          `json:"rule"`
	Line      int             `json:"line"`
	Column    int             `json:"column"`
	EndLine   int             `json:"end_line"`
	EndColumn int             `json:"end_column"`
	Message   string          `json:"message"`
	Help      string          `json:"help"`
	Severity  report.Severity `json:"severity"`
	// Replacement is a new text for the issue's stretch.
	Replacement *string `json:"replacement,omitempty"`
}

// checkIssues also gives the first rule to the issues that name none.
func checkIssues(issues []issue, rules []Rule, file *source.File) error {
	if issues == nil {
		return errors.New(`its answer has no list of "issues"`)
	}
	lines := file.LineOf(len(file.Text))
	for i, each := range issues {
		issues[i].Rule = cmp.Or(each.Rule, rules[0].ID)
		switch {
		case !slices.ContainsFunc(rules, func(r Rule) bool { return r.ID == issues[i].Rule }):
			return fmt.Errorf("it reported the rule %.100q, which %s does not list", each.Rule, metadataFile)
		case each.Line < 1 || each.Line > lines:
			return fmt.Errorf("it reported line %d, and the file has lines 1 to %d", each.Line, lines)
		case strings.TrimSpace(each.Message) == "" || each.Severity == report.Never:
			return fmt.Errorf("its issue on line %d needs a message, and no severity but note, warning or error",
				each.Line)
		}
	}
	return nil
}

func (i issue) finding(file *source.File) rule.Finding {
	const longest = 2000
	oneLine := func(text string) string { return fmt.Sprintf("%.*s", longest, strings.Join(strings.Fields(text), " ")) }
	found := rule.Finding{
		Span: file.SpanAt(i.Line, i.Column, i.EndLine, i.EndColumn), Message: oneLine(i.Message), Help: oneLine(i.Help),
		Severity: i.Severity,
	}
	if i.Replacement != nil {
		// Never safe: to be applied unread would let a plugin write to the repository.
		found.Fix = &rule.Fix{Edits: []rule.Edit{{Span: found.Span, Text: *i.Replacement}}}
	}
	return found
}

func earlierIssues(pass *rule.Pass, mask func(string) string) []issue {
	place := func(offset int) (line, column int) {
		line = pass.File.LineOf(offset)
		return line, utf8.RuneCount(pass.File.Text[pass.File.Line(line).Start:offset]) + 1
	}
	issues := []issue{}
	for _, each := range pass.Earlier {
		if each.File != nil && each.File.Path != pass.File.Path {
			continue
		}
		told := issue{
			Rule: each.Rule.ID, Message: mask(each.Message), Help: mask(each.Help),
			Severity: cmp.Or(each.Severity, each.Rule.Severity),
		}
		told.Line, told.Column = place(each.Start)
		told.EndLine, told.EndColumn = place(each.End)
		issues = append(issues, told)
	}
	return issues
}
