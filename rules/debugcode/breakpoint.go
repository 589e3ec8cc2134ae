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
			Explanation: "```\nimport pdb; pdb.set_trace()\n```\n\n" +
				"A breakpoint halts the process, or waits for a terminal that a server does not have. Others are " +
				"`breakpoint()`, `debugger`, `binding.pry`, `dbg!`, `dd()`, `runtime.Breakpoint()`, " +
				"`Debugger.Break()` and `debugpy.wait_for_client()`.\n\n" +
				"It is only a warning under a debugging switch such as `if args.pdb:`, or in a function named after " +
				"the debugger. In a test's input data it is a note.\n\n" +
				"Remedy: delete it. `vetdiff fix` deletes it with its import, and turns `dbg!(x)` into `x`.",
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
