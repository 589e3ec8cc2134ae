package infra

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
	"github.com/vetdiff/vetdiff/rules/internal/workflow"
)

// inspectScript judges the shell code in a value, which may be nil.
func (s *subject) inspectScript(value *data.Node, inImage bool) error {
	text := []byte(value.Text())
	if !substring.AnyIn(strings.ToLower(value.Text()), commandTriggers...) {
		return nil
	}
	// To the shell, a workflow's expression is as unknown as a variable.
	for _, each := range workflow.Expressions(value.Value) {
		copy(text[each.Start+1:each.End], strings.Repeat("x", each.End-each.Start))
	}
	script := source.NewFile("script.sh", append(text, '\n'))
	code, err := script.Syntax(s.Context)
	if err != nil {
		return err
	}
	locate := value.Locator(s.file)
	verifies := substring.AnyIn(script.String(), "256sum", "512sum", "shasum", "--verify")
	var judged []source.Span
	if substring.AnyIn(value.Value, "curl", "wget") {
		err = s.shell.run(s.Context, script, func(by *check, found rule.Finding) {
			judged = append(judged, found.Span)
			s.add(by, rule.Finding{
				Span: locate(found.Span), Message: found.Message,
				Severity: min(found.Severity, report.Warning),
			})
		})
	}
	for node := range code.All(ast.Call, ast.Assign) {
		span := source.Span(node.Span)
		if slices.ContainsFunc(judged, func(other source.Span) bool {
			return other.Start < span.End && span.Start < other.End
		}) {
			continue
		}
		// The findings are gathered in the script's own offsets, and then moved to the file's.
		inScript := &subject{file: script}
		if node.Is(ast.Assign) {
			inScript.inspectVariable(node.Child(ast.AsTarget).Text(), unquoted(node.Child(ast.AsValue).Text()), span)
		} else {
			command := commandOf(script, node)
			command.isVerified = verifies
			inScript.inspectCommand(command, inImage)
		}
		for _, each := range inScript.found {
			s.add(each.check, rule.Finding{Span: locate(span), Message: each.Message})
		}
	}
	return err
}

func unquoted(word string) string { return strings.NewReplacer(`"`, "", "'", "").Replace(word) }

func commandOf(script *source.File, call *ast.Node) command {
	words := []string{call.Child(ast.AsCallee).Text()}
	for argument := range call.All(ast.AsArgument) {
		words = append(words, unquoted(argument.Text()))
	}
	for len(words) > 1 && (oneOf(words[0], "sudo env time exec") || strings.HasPrefix(words[0], "-") ||
		strings.Contains(words[0], "=")) {
		words = words[1:]
	}
	return command{
		program: path.Base(words[0]), arguments: words[1:], span: source.Span(call.Span),
		line: script.String()[script.Line(script.LineOf(call.Start)).Start:call.Start],
	}
}
