package debugcode

import (
	"bytes"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func printRule() *rule.Rule {
	return tableRule(printing, rule.Rule{
		ID:       "debug-code/print",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A print left in library code",
			Explanation: "A library that prints writes into the output of every program that uses it. Delete the print, or use a logger. " +
				"`vetdiff fix --unsafe` deletes it.\n\n" +
				"A print is taken for the program's own output, and not reported:\n\n" +
				"- in tests, examples, scripts, build files and entry points;\n" +
				"- with an explicit stream, in an error handler, or under a verbosity switch;\n" +
				"- in a function or class whose name says that it prints;\n" +
				"- where the file printed before the change, or has no logger and it or its package prints freely.\n\n" +
				"A label such as `\"HERE\"` or `\"xxx\"` outweighs an entry point and the file's habits.",
		},
		AllowedBy: []string{
			"T201", "T203", "T20", "T001", "no-console", "noConsole", "noConsoleLog", "forbidigo", "print_stdout",
			"Rails/Output", "SystemPrintln", "S106", "bad-builtin",
		},
		Paths: func(path string) bool { return source.RoleOf(path) == source.Product && !isScriptPath(path) },
		Check: checkPrints,
	})
}

func checkPrints(pass *rule.Pass) error {
	// What the text alone can settle spares the parse.
	lines := printingLines(pass.File)
	if len(lines) == 0 {
		return nil
	}
	meant := isProgram(pass.File) || printsByHabit(pass, len(lines))
	if meant && !hasScratchLabel(bytes.Join(lines, nil)) {
		return nil
	}
	return eachLeftover(pass, printing, func(file *analysis, found leftover) {
		finding := rule.Finding{
			Span: source.Span(found.node.Span), Confidence: report.High,
			Message: found.name() + " looks left over from debugging", Help: "delete it, or use a logger",
		}
		if !hasScratchLabel([]byte(found.node.Text())) {
			if meant || isPartOfOutput(found.node) || found.node.Enclosing(ast.Catch) != nil || precedesExit(found.node) {
				return
			}
			finding.Message, finding.Confidence = found.name()+" writes to standard output from library code", report.Medium
		}
		if finding.Fix = file.removal(found); finding.Fix != nil {
			finding.Fix.Safe = false
		}
		pass.Report(finding)
	})
}
