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
			Explanation: "Helpers such as `var_dump`, `spew.Dump`, icecream's `ic` and `printStackTrace()` write " +
				"internals " +
				"to wherever the process's output goes, which may be a user's page. " +
				"So do tags such as Twig's `{{ dump(x) }}`, Jinja's `{% debug %}`, Blade's " +
				"`@dump` and Svelte's `{@debug}`.\n\n" +
				"Delete the call, or log what is worth keeping. Nothing is reported in a function whose job is " +
				"printing, " +
				"under a debugging switch, or in examples; nor is `printStackTrace()` in tests and command-line " +
				"programs.",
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
