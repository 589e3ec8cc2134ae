package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

var (
	testFunctions = []string{"it", "test", "describe", "context", "suite", "specify", "scenario", "feature"}
	// A function of such a name from any other module is not a test.
	testFrameworks = []string{"ginkgo", "jest", "jasmine"}
	// Jasmine, RSpec and Ginkgo focus a test by a letter before its name.
	focusedFunctions = []string{
		"fit", "fdescribe", "fcontext", "fspecify", "fscenario",
		"FIt", "FDescribe", "FContext", "FWhen", "FEntry", "FSpecify", "FDescribeTable",
	}
)

func focusedTestRule() *rule.Rule {
	triggers := []string{".only", "->only(", "focus: true", ", :focus"}
	for _, name := range focusedFunctions {
		triggers = append(triggers, name+"(", name+" '", name+` "`)
	}
	return &rule.Rule{
		ID:       "debug-code/focused-test",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A focused test, which switches the others off",
			Explanation: "```\nit.only(\"adds tax\", () => { ... })\n```\n\n" +
				"The suite now passes without running its other tests. `fdescribe`, `FIt` and `focus: true` do the " +
				"same.\n\n" +
				"Remedy: remove the focus. `vetdiff fix` does that.",
		},
		Languages: syntax.Families(syntax.JavaScript, syntax.Ruby, syntax.Go, syntax.PHP),
		Paths:     func(path string) bool { return !source.IsFixture(path) },
		Triggers:  triggers,
		AllowedBy: []string{
			"no-focused-tests", "no-focused-test", "no-only-tests", "no-exclusive-tests", "noFocusedTests",
			"RSpec/Focus", "ginkgolinter",
		},
		Check: func(pass *rule.Pass) error {
			if !slices.ContainsFunc(triggers, pass.File.HasWord) {
				return nil
			}
			code, err := pass.File.Syntax(pass.Context)
			if err != nil {
				return err
			}
			for call := range code.All(ast.Call) {
				if edit, found := unfocus(code, call, source.RoleOf(pass.File.Path) == source.Test); found {
					finding := rule.Finding{
						Span:    source.Span(call.Child(ast.AsCallee).Span),
						Key:     call.Child(ast.AsCallee).Text() + call.Argument(0).Text(),
						Message: "this focused test switches the others off", Help: "remove the focus",
					}
					// The plain name of an imported `fit` may not be imported.
					if callee := call.Child(ast.AsCallee); !callee.Is(ast.Identifier) || edit.Start != callee.Start ||
						code.Lookup(callee) == nil {
						finding.Fix = &rule.Fix{Safe: true, Edits: []rule.Edit{edit}}
					}
					pass.Report(finding)
				}
			}
			return nil
		},
	}
}

// unfocus returns the edit that removes a call's focus, if it has one.
func unfocus(code *syntax.File, call *ast.Node, inTest bool) (rule.Edit, bool) {
	callee := call.Child(ast.AsCallee)
	name := code.Resolve(callee)
	parts := identifiersIn(name.Path)
	// Test files often extend their framework's function under the same name.
	isTest := slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(testFunctions, part) }) &&
		(!name.Shadowed || inTest)

	if written := callee.Name(); slices.Contains(focusedFunctions, written) && !name.Shadowed &&
		(!name.Imported || substring.AnyIn(name.Path, testFrameworks...)) &&
		call.Argument(0).Is(ast.String, ast.Identifier) &&
		(callee.Is(ast.Identifier) || name.Imported) && (inTest || call.Argument(1).Is(ast.Function)) &&
		(call.Argument(1) != nil || call.Child(ast.AsBody) != nil) {
		start := callee.End - len(written)
		return rule.Edit{Span: source.Span{Start: start, End: start + 1}}, true
	}
	if !isTest {
		return rule.Edit{}, false
	}
	if code.Language == syntax.PHP && call.Receiver().Is(ast.Call) && callee.Name() == "only" && hasNoArguments(call) {
		return rule.Edit{Span: source.Span{Start: call.Receiver().End, End: call.End}}, true
	}
	for member := callee; member.Is(ast.Member); member = member.Child(ast.AsObject) {
		if member.Name() == "only" && code.Language.Family() == syntax.JavaScript {
			return rule.Edit{Span: source.Span{Start: member.Child(ast.AsObject).End, End: member.End}}, true
		}
	}
	var previous *ast.Node
	for argument := range call.All(ast.AsArgument) {
		if text := strings.Join(strings.Fields(argument.Text()), ""); previous != nil && code.Language == syntax.Ruby &&
			(text == "focus:true" || text == ":focus") {
			return rule.Edit{Span: source.Span{Start: previous.End, End: argument.End}}, true
		}
		previous = argument
	}
	return rule.Edit{}, false
}
