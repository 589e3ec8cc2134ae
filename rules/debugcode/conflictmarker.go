package debugcode

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

const markerLength = 7

var (
	opening  = strings.Repeat("<", markerLength) + " "
	ancestor = strings.Repeat("|", markerLength) + " "
	middle   = strings.Repeat("=", markerLength)
	closing  = strings.Repeat(">", markerLength) + " "
)

func conflictMarkerRule() *rule.Rule {
	return &rule.Rule{
		ID:       "debug-code/conflict-marker",
		Severity: report.Error,
		Doc: rule.Doc{
			Summary: "An unresolved merge conflict",
			Explanation: "Lines such as `<<<<<<< HEAD` were left in the file after a merge. They break code and " +
				"data files, lockfiles included.\n\n" +
				"It is only a note if the markers are quoted on purpose: in a document's code block, a test's string " +
				"or a fixture about merging.\n\n" +
				"Remedy: choose the right lines, and delete the markers.",
		},
		Triggers:  []string{opening, closing, ancestor, "\n" + middle + "\n"},
		EveryFile: true,
		TopLevel:  true,
		Check: func(pass *rule.Pass) error {
			for _, found := range conflicts(pass.File) {
				finding := rule.Finding{
					Span: found.Span, Message: "this merge conflict is not resolved",
					Help: "keep the right lines and delete the markers",
				}
				if found.isDivider && isInText(pass, found.Start) {
					continue
				}
				if found.fenced || isQuotedInTest(pass, found.Start) {
					finding.Severity, finding.Confidence = report.Note, report.Low
				}
				pass.Report(finding)
			}
			return nil
		},
	}
}

type conflict struct {
	source.Span
	fenced bool
	// isDivider marks the middle marker on its own.
	isDivider bool
}

// conflicts returns the first marker of each conflict, and each marker that is left on its own.
func conflicts(file *source.File) (found []conflict) {
	isProse := source.RoleOf(file.Path) == source.Documentation
	isSource := file.Language != "" || formatOf(file.Path) != nil
	// In other text, a row of ">" may quote a mail. Git's label is one word, or a commit's id and subject.
	standsAlone := func(line []byte) bool {
		label := string(line[len(opening):])
		name, subject, _ := strings.Cut(label, " ")
		return isSource || name != "" && name != "REPLACE" && name != "SEARCH" &&
			(subject == "" || subject[0] == '(' || name == "Stashed" || name == "Updated")
	}
	var open *conflict
	offset, fenced, divided := 0, false, false
	for line := range bytes.Lines(file.Text) {
		text := bytes.TrimRight(line, "\n")
		here := conflict{Span: source.Span{Start: offset, End: offset + len(text)}, fenced: fenced}
		offset += len(line)
		switch {
		case isProse && open == nil && (bytes.HasPrefix(text, []byte("```")) || bytes.HasPrefix(text, []byte("~~~"))):
			fenced = !fenced
		case bytes.HasPrefix(text, []byte(opening)):
			if open != nil && isSource {
				found = append(found, *open)
			}
			// Prompts that ask a model for edits borrow the markers.
			here.fenced = here.fenced || string(text[len(opening):]) == "SEARCH"
			open, divided = &here, false
		case open == nil && (isSource && string(text) == middle ||
			bytes.HasPrefix(text, []byte(ancestor)) && standsAlone(text)):
			here.isDivider = string(text) == middle
			open, divided = &here, true
		case string(text) == middle:
			divided = true
		case !bytes.HasPrefix(text, []byte(closing)):
		case open != nil && (divided || standsAlone(text)):
			open.isDivider = false
			found, open = append(found, *open), nil
		case standsAlone(text):
			found = append(found, here)
		}
	}
	if open != nil && (open.isDivider || standsAlone(file.Text[open.Start:open.End])) {
		found = append(found, *open)
	}
	return found
}

// isInText reports whether an offset is in a string, a comment or a page's text, where the divider
// underlines a heading.
func isInText(pass *rule.Pass, offset int) bool {
	if language := pass.File.Language; language == "" || language.IsDocument() {
		return language != ""
	}
	code, err := pass.File.Syntax(pass.Context)
	isComment, _ := isInComment(pass, offset)
	return err != nil || isComment || code.NodeAt(offset).Is(ast.String, ast.Text) ||
		strings.Contains(code.NodeAt(offset).Type(), "heredoc")
}

func isQuotedInTest(pass *rule.Pass, offset int) bool {
	name := strings.ToLower(pass.File.Path)
	if slices.Contains([]string{".patch", ".diff", ".rej", ".txtar"}, path.Ext(name)) {
		return true
	}
	if source.RoleOf(pass.File.Path) != source.Test {
		return false
	}
	if pass.File.Language == "" || pass.File.Language.IsDocument() || source.IsFixture(pass.File.Path) {
		return substring.AnyIn(name, "conflict", "merge")
	}
	code, err := pass.File.Syntax(pass.Context)
	return err == nil && code.NodeAt(offset).Is(ast.String, ast.Text)
}
