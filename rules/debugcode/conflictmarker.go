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
	opening = strings.Repeat("<", markerLength) + " "
	middle  = strings.Repeat("=", markerLength)
	closing = strings.Repeat(">", markerLength) + " "
)

func conflictMarkerRule() *rule.Rule {
	return &rule.Rule{
		ID:       "debug-code/conflict-marker",
		Severity: report.Error,
		Doc: rule.Doc{
			Summary: "An unresolved merge conflict",
			Explanation: "Git's conflict markers break code and data files, lock files included. Choose the right lines and delete the markers.\n\n" +
				"Markers that are plainly quoted, in a document's code fence, a test's string or a fixture about merging, are notes.",
		},
		Triggers:  []string{opening, closing},
		EveryFile: true,
		TopLevel:  true,
		Check: func(pass *rule.Pass) error {
			for _, found := range conflicts(pass.File) {
				finding := rule.Finding{Span: found.Span, Message: "this merge conflict is not resolved", Help: "keep the right lines and delete the markers"}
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
}

// conflicts returns the first marker of each conflict. In source code a lone marker counts too.
func conflicts(file *source.File) (found []conflict) {
	isProse, isSource := source.RoleOf(file.Path) == source.Documentation, file.Language != ""
	var open *conflict
	offset, fenced, divided := 0, false, false
	for line := range bytes.Lines(file.Text) {
		text := bytes.TrimRight(line, "\n")
		here := conflict{source.Span{Start: offset, End: offset + len(text)}, fenced}
		offset += len(line)
		switch {
		case isProse && open == nil && (bytes.HasPrefix(text, []byte("```")) || bytes.HasPrefix(text, []byte("~~~"))):
			fenced = !fenced
		case bytes.HasPrefix(text, []byte(opening)):
			// Prompts that ask a model for edits borrow the markers.
			here.fenced = here.fenced || string(text[len(opening):]) == "SEARCH"
			open, divided = &here, false
		case string(text) == middle:
			divided = true
		case !bytes.HasPrefix(text, []byte(closing)):
		case open != nil && (divided || isSource):
			found, open = append(found, *open), nil
		case isSource:
			found = append(found, here)
		}
	}
	if open != nil && isSource {
		found = append(found, *open)
	}
	return found
}

func isQuotedInTest(pass *rule.Pass, offset int) bool {
	name := strings.ToLower(pass.File.Path)
	if slices.Contains([]string{".patch", ".diff", ".rej", ".txtar"}, path.Ext(name)) {
		return true
	}
	if source.RoleOf(pass.File.Path) != source.Test {
		return false
	}
	if pass.File.Language == "" || source.IsFixture(pass.File.Path) {
		return substring.AnyIn(name, "conflict", "merge")
	}
	code, err := pass.File.Syntax(pass.Context)
	return err == nil && code.NodeAt(offset).Is(ast.String, ast.Text)
}
