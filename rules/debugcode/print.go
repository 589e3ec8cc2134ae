package debugcode

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

func printRule() *rule.Rule {
	made := tableRule(printing, rule.Rule{
		ID:       "debug-code/print",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A print left over from debugging",
			Explanation: "```\nprint(\"HERE\", cart)\n```\n\n" +
				"A leftover print clutters the output of the program and of its tests. Many prints are meant, so the " +
				"rule asks how much each one looks like debugging:\n\n" +
				"| Example | It is reported |\n|---|---|\n" +
				"| `print(\"HERE\")`, `print(\"=====\")`, `print(1)` | Almost everywhere, even in tests and " +
				"command-line programs |\n| `print(f\"{cart=}\")` | Unless it is one line of a longer message |\n" +
				"| `print(cart, total)` | Unless it looks like the output of a command-line program |\n" +
				"| `print(\"removing\")` | In library code or a test, unless the file prints other messages for its " +
				"user |\n| `print(\"Saved the cart.\")` | In browser code or a file that has a logger, unless the " +
				"file prints other sentences |\n\n" +
				"Only the first kind is reported in examples, notebooks and error handlers. No print is reported " +
				"under a switch such as `if verbose:`, or in a function whose job is to print, such as " +
				"`print_totals`.\n\n" +
				"Remedy: delete it, or use a logger. `vetdiff fix --unsafe` deletes it.",
		},
		AllowedBy: []string{
			"T201", "T203", "T20", "T001", "no-console", "noConsole", "noConsoleLog", "forbidigo", "print_stdout",
			"Rails/Output", "SystemPrintln", "S106", "bad-builtin",
		},
		Paths: func(path string) bool { return source.RoleOf(path) != source.Documentation && !source.IsFixture(path) },
		Check: withScripts(checkPrints),
	})
	// PHP has no print of its own that tells, but its pages have scripts.
	made.Languages = append(made.Languages, syntax.Families(syntax.PHP)...)
	return made
}

func checkPrints(pass *rule.Pass) error {
	// What the text alone can settle spares the parse.
	lines := printingLines(pass.File)
	if len(lines) == 0 && !pass.File.Language.IsDocument() && !mentionsScratchLabel(pass.File) {
		return nil
	}
	habits := habitsOf(pass, lines)
	if !mayCall(pass.File, printing) || areAllPrintsMeant(pass, habits) {
		return nil
	}
	return eachLeftover(pass, printing, func(file *analysis, found leftover) {
		looks, isLeft := judgePrint(file, found, habits)
		if !isLeft {
			return
		}
		finding := rule.Finding{
			Span: source.Span(found.node.Span), Confidence: report.Medium,
			Message: found.name() + " looks left over from debugging", Help: "delete it, or use a logger",
		}
		if looks >= inspection {
			finding.Confidence = report.High
		} else if looks == sentence {
			finding.Message = found.name() + " writes to standard output from library code"
		}
		if finding.Fix = file.removal(found); finding.Fix != nil {
			finding.Fix.Safe = false
		}
		pass.Report(finding)
	})
}

// areAllPrintsMeant spares most files that print their whole parse.
func areAllPrintsMeant(pass *rule.Pass, habits habits) bool {
	if pass.File.IsParsed() || pass.File.Language.IsDocument() {
		return false
	}
	file := printsInOutline(pass.Context, pass.File)
	return file != nil && !slices.ContainsFunc(file.leftovers, func(found leftover) bool {
		if found.kind != printing {
			return false
		}
		_, isLeft := judgePrint(file, found, habits)
		return isLeft
	})
}

// mentionsScratchLabel looks for the labels that give away even a warning or a line on standard error.
func mentionsScratchLabel(file *source.File) bool {
	return substring.AnyIn(file.String(),
		`"HERE`, `'HERE`, `"here"`, `'here'`, `"DEBUG `, `"DEBUG:`, `'DEBUG `, `'DEBUG:`, `"XXX`)
}

// shortestListing is how many prints in a row are taken for a listing that somebody designed.
const shortestListing = 6

func judgePrint(file *analysis, found leftover, habits habits) (looks style, isLeft bool) {
	call, role := found.node, file.file.RoleAt(found.node.Start)
	said := readPrint(call)
	looks = styleOf(found, said)
	switch {
	case file.isUnderSwitch(call), role == source.Test && isTestedOutput(file, call):
		return looks, false
	case found.isDiagnostic || !namesNoStream(call):
		return looks, styleOfText(said.text) == scratch && !isInPrinter(call) && !printsLevels(file)
	case looks == scratch:
		isLayout := styleOfText(said.text) != scratch && (role == source.Example || file.isAmongMessages(call))
		return looks, !isInPrinter(call) && !isLayout
	case file.isMisindented(call), file.isMarkedForDeletion(call):
		return scratch, true
	case role == source.Example, file.file.Language == syntax.Notebook, isInPrinter(call),
		file.isInHandler(call, said), precedesExit(call):
		return looks, false
	case call.Parent.Is(ast.Assign, ast.Define), role != source.Test && len(file.rowOfPrints(call)) >= shortestListing:
		return looks, false
	}
	switch isTest := role == source.Test && !habits.isProgram; looks {
	case inspection:
		return looks, !habits.talks() || !file.isAmongMessages(call)
	case bareValues:
		isOutput := said.isText() || file.isAmongMessages(call) || habits.isProgram && endsItsWork(call)
		return looks, isTest || !habits.talks() || !isOutput
	case terse:
		// Go's own println is documented as an aid to debugging.
		isBuiltIn := found.family == syntax.Go && call.Receiver() == nil
		return looks, isBuiltIn || !habits.talks() && !habits.isTerse && (!isTest || len(said.values) > 0)
	}
	return looks, role == source.Product && !habits.talks() && habits.hasOtherChannel
}

// printsLevels reports whether a file's messages carry a level by design, so that "DEBUG" is one among others.
func printsLevels(file *analysis) bool { return file.mentions("INFO WARN") }

// isTestedOutput reports whether a test checks what is printed: a Go example, or one that captures its output.
func isTestedOutput(file *analysis, call *ast.Node) bool {
	for around := call.Enclosing(ast.Function); around != nil; around = around.Enclosing(ast.Function) {
		if source.Remember(&file.memo, outputKey{around}, func() bool { return testsOutput(around) }) {
			return true
		}
	}
	return file.mentions("spyOn(console")
}

type outputKey struct{ function *ast.Node }

func testsOutput(function *ast.Node) bool {
	name := words.Split(function.Name())
	return len(name) > 0 && (name[0] == "example" || name[0] == "benchmark") ||
		substring.AnyIn(function.Text(), "capsys", "capfd", "stdout", "Stdout", "System.setOut")
}
