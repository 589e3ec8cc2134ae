package debugcode

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

func dumpRule() *rule.Rule {
	return tableRule(dump, rule.Rule{
		Triggers: []string{"debug", "dump", "console"},
		ID:       "debug-code/dump",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A call that dumps a value or a stack",
			Explanation: "```\nvar_dump($order);\n```\n\n" +
				"The call writes internals to the program's output, which may be a user's page. Others are " +
				"`spew.Dump`, icecream's `ic` and `printStackTrace()`, and in templates `{{ dump(x) }}`, `{% debug " +
				"%}`, `@dump` and `{@debug}`.\n\n" +
				"It is not reported in examples, under a debugging switch, or in a function whose job is to print. " +
				"`printStackTrace()` is also allowed in tests and command-line programs.\n\n" +
				"Remedy: delete the call, or log what is worth keeping.",
		},
		AllowedBy: []string{
			"forbidigo", "Rails/Output", "Lint/Debugger", "AvoidPrintStackTrace", "CallToPrintStackTrace",
			"PrintStackTrace", "S1148", "no-debugging-utils",
		},
		Paths: func(path string) bool { return !source.IsFixture(path) && source.RoleOf(path) <= source.Test },
		Check: func(pass *rule.Pass) error {
			reportDebugTags(pass)
			return eachLeftover(pass, dump, func(file *analysis, found leftover) {
				// These are also a plain way for a small program to report.
				isTrace := strings.HasSuffix(found.name(), "printStackTrace()")
				alsoOutput := isTrace || found.family == syntax.Ruby && found.returnsArgument
				isReport := alsoOutput && isProgram(pass.File) ||
					isTrace && pass.File.RoleAt(found.node.Start) == source.Test
				if isReport || isInPrinter(found.node) || file.isUnderSwitch(found.node) || isCaptured(found) {
					return
				}
				finding := rule.Finding{
					Span: source.Span(found.node.Span), Confidence: report.Medium,
					Message: found.name() + " dumps internals to the program's output",
					Help:    "delete the call, or log what is worth keeping",
				}
				// A stack trace may be the only sign of an error.
				if finding.Fix = file.removal(found); finding.Fix != nil && (alsoOutput || found.mayBeOutput) {
					finding.Fix.Safe = false
				}
				pass.Report(finding)
			})
		},
	})
}

// isCaptured reports whether PHP's output buffer, opened just before, turns a dump into a string.
func isCaptured(found leftover) bool {
	statement := found.node.Statement()
	if found.family != syntax.PHP || statement == nil {
		return false
	}
	const reach = 200
	before := statement.Source.Text[max(statement.Parent.Start, statement.Start-reach):statement.Start]
	_, since, isOpened := strings.Cut(before, "ob_start(")
	return isOpened && !strings.Contains(since, "ob_")
}
