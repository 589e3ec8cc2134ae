package debugcode

import (
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

func breakpointRule() *rule.Rule {
	return tableRule(breakpoint, rule.Rule{
		ID:       "debug-code/breakpoint",
		Severity: report.Error,
		Doc: rule.Doc{
			Summary: "A breakpoint or debugger entry",
			Explanation: "A breakpoint halts the process, or waits for a terminal that a server does not have. " +
				"Examples are `breakpoint()`, `pdb.set_trace()`, `debugger`, `binding.pry`, `dbg!`, `dd()`, " +
				"`runtime.Breakpoint()` and `Debugger.Break()`. So does a call that waits for a remote debugger, " +
				"such as `debugpy.wait_for_client()`.\n\n" +
				"Delete it. `vetdiff fix` does so, with its import, and turns `dbg!(x)` into `x`. " +
				"One that only runs under a debugging switch, such as `if args.pdb:`, or in a function named after " +
				"the debugger, is a warning, and one in a test's input data is a note.",
		},
		AllowedBy: []string{
			"T100", "T10", "no-debugger", "noDebugger", "Lint/Debugger", "forgotten-debug-statement", "W1515",
			"dbg_macro", "forbidigo",
		},
		Check: withScripts(func(pass *rule.Pass) error {
			return eachLeftover(pass, breakpoint, func(file *analysis, found leftover) {
				finding := rule.Finding{
					Span: source.Span(found.node.Span), Message: found.name() + " will halt this process",
					Help: "delete the call",
				}
				switch {
				case found.waits:
					finding.Message = found.name() + " will wait for a debugger to connect"
				case found.returnsArgument:
					finding.Message, finding.Help = found.name()+" writes to stderr in every build",
						"keep only the expression inside it"
				case found.family == syntax.JavaScript:
					finding.Message, finding.Help = found.name()+" will pause the program under a debugger",
						"delete the statement"
				}
				switch {
				case source.IsFixture(pass.File.Path):
					finding.Severity, finding.Confidence = report.Note, report.Low
				case file.isUnder(aDebugger, found.node),
					substring.AnyIn(found.node.Enclosing(ast.Function).Name(), "Debugger", "debugger"):
					finding.Severity, finding.Confidence = report.Warning, report.Medium
				default:
					finding.Fix = file.removal(found)
				}
				pass.Report(finding)
			})
		}),
	})
}
