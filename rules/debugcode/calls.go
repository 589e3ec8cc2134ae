package debugcode

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// kind is the rule that a call belongs to.
type kind uint8

const (
	breakpoint kind = iota
	dump
	printing
)

// call is a row of the table: some functions of one language that are left behind alike.
type call struct {
	kind   kind
	family syntax.Language
	// paths are resolved names. "*." stands for any receiver.
	paths []string
	// when, if set, tells the leftover from another use of the same function.
	when func(call *ast.Node) bool
	// argument, if set, must be the first one.
	argument string
	// returnsArgument marks a call that can wrap an expression, which its fix then keeps.
	returnsArgument bool
	// mayBeOutput marks a dump that programs also write their output with, so that deleting it is not safe.
	mayBeOutput bool
	// isDiagnostic marks a print that is meant for warnings, and so is a leftover only under a label such as "HERE".
	isDiagnostic bool
	// waits marks a breakpoint that stops until a remote debugger connects.
	waits bool
}

// debuggerStatement stands in the table for the statement of that name.
const debuggerStatement = "debugger"

var calls = []call{
	{kind: breakpoint, family: syntax.Python, paths: []string{
		"breakpoint", "builtins.breakpoint", "sys.breakpointhook", "pdb.set_trace", "pdb.Pdb().set_trace",
		"ipdb.set_trace", "ipdb.sset_trace", "pudb.set_trace", "pdbp.set_trace", "pdbr.set_trace", "web_pdb.set_trace",
		"wdb.set_trace", "remote_pdb.set_trace", "pytest.set_trace", "celery.contrib.rdb.set_trace",
		"IPython.core.debugger.set_trace", "debugpy.breakpoint", "ptvsd.break_into_debugger", "pydevd.settrace",
		"pydevd_pycharm.settrace", "rpdb.set_trace", "pudb.remote.set_trace", "epdb.serve", "epdb.set_trace",
		"madbg.set_trace", "remote_pdb.RemotePdb().set_trace",
	}},
	{kind: breakpoint, family: syntax.Python, paths: []string{"debugpy.wait_for_client", "ptvsd.wait_for_attach"},
		waits: true},
	{kind: breakpoint, family: syntax.JavaScript, paths: []string{"inspector.waitForDebugger"}, waits: true},
	{kind: breakpoint, family: syntax.JavaScript, paths: []string{"inspector.open"}, when: waitsForClient, waits: true},
	{kind: breakpoint, family: syntax.Ruby, paths: []string{"DEBUGGER__.open"}, waits: true},
	{kind: breakpoint, family: syntax.JavaScript, paths: []string{debuggerStatement}, when: isStatementForm},
	{kind: breakpoint, family: syntax.JavaScript, paths: []string{"cy.pause", "cy.debug"}},
	{kind: breakpoint, family: syntax.JavaScript, paths: []string{"*.pause"}, when: pausesPlaywright},
	{kind: breakpoint, family: syntax.Go, paths: []string{"runtime.Breakpoint"}},
	{kind: breakpoint, family: syntax.Rust, paths: []string{"dbg!", "std.dbg!"}, returnsArgument: true},
	{
		kind: breakpoint, family: syntax.Rust,
		paths: []string{"std.intrinsics.breakpoint", "core.intrinsics.breakpoint", "core.arch.breakpoint"},
	},
	{kind: breakpoint, family: syntax.Ruby, paths: []string{
		"binding.pry", "binding.pry_remote", "binding.remote_pry", "binding.irb", "binding.break", "binding.b",
		"byebug", "remote_byebug", "debugger", "Pry.rescue", "Kernel.binding.pry", "Kernel.binding.irb",
	}},
	{kind: breakpoint, family: syntax.PHP, paths: []string{"dd", "ddd", "xdebug_break", "phpdbg_break_next", "Psy.sh"}},
	{kind: breakpoint, family: syntax.PHP, paths: []string{"*.dd", "*.ddRawSql"}, when: hasNoArguments},
	{kind: breakpoint, family: syntax.CSharp, paths: []string{
		"System.Diagnostics.Debugger.Break", "System.Diagnostics.Debugger.Launch", "Debugger.Break", "Debugger.Launch",
	}},
	{
		kind: breakpoint, family: syntax.C,
		paths: []string{"__debugbreak", "DebugBreak", "__builtin_debugtrap", "std.breakpoint"},
	},
	{kind: breakpoint, family: syntax.C, paths: []string{"raise", "std.raise"}, argument: "SIGTRAP"},
	{kind: breakpoint, family: syntax.Java, paths: []string{"android.os.Debug.waitForDebugger"}, waits: true},
	{kind: breakpoint, family: syntax.Kotlin, paths: []string{"android.os.Debug.waitForDebugger"}, waits: true},
	{kind: breakpoint, family: syntax.Shell, paths: []string{"_Dbg_debugger", "_Dbg_set_trace"}},

	{
		kind: dump, family: syntax.Python, paths: []string{"icecream.ic", "devtools.debug", "snoop.pp"},
		returnsArgument: true,
	},
	{kind: dump, family: syntax.JavaScript, paths: []string{
		"@testing-library/react.screen.debug", "@testing-library/dom.screen.debug", "@testing-library/vue.screen.debug",
	}},
	{kind: dump, family: syntax.Go, paths: []string{
		"github.com/davecgh/go-spew/spew.Dump", "github.com/kr/pretty.Println", "github.com/kr/pretty.Print",
		"github.com/sanity-io/litter.Dump", "github.com/k0kubun/pp.Println", "github.com/k0kubun/pp/v3.Println",
	}},
	{kind: dump, family: syntax.Java, paths: []string{"*.printStackTrace", "Thread.dumpStack"}, when: hasNoArguments},
	{kind: dump, family: syntax.Kotlin, paths: []string{"*.printStackTrace", "Thread.dumpStack"}, when: hasNoArguments},
	{kind: dump, family: syntax.PHP, paths: []string{"var_dump", "ray", "debug_zval_dump", "debug_print_backtrace"}},
	{kind: dump, family: syntax.PHP, paths: []string{"dump"}, returnsArgument: true},
	{kind: dump, family: syntax.PHP, paths: []string{"print_r", "var_export"}, when: returnsNoText, mayBeOutput: true},
	{kind: dump, family: syntax.Ruby, paths: []string{"p", "pp", "ap"}, when: hasArguments, returnsArgument: true},
	{kind: dump, family: syntax.Ruby, paths: []string{"save_and_open_page", "save_and_open_screenshot"}},

	{kind: printing, family: syntax.Python, paths: []string{"print", "pprint.pprint", "pprint.pp"}},
	{kind: printing, family: syntax.JavaScript,
		paths: []string{"console.log", "console.debug", "console.dir", "console.trace", "console.table"}},
	{kind: printing, family: syntax.JavaScript, paths: []string{"console.info", "console.warn", "console.error"},
		isDiagnostic: true},
	{kind: printing, family: syntax.Rust, paths: []string{"eprintln!"}, isDiagnostic: true},
	{kind: printing, family: syntax.Java, paths: []string{"System.err.println"}, isDiagnostic: true},
	{kind: printing, family: syntax.Go, paths: []string{"fmt.Println", "fmt.Printf", "fmt.Print", "println", "print"}},
	{
		kind: printing, family: syntax.Java,
		paths: []string{"System.out.println", "System.out.printf", "System.out.print"},
	},
	{kind: printing, family: syntax.Kotlin, paths: []string{"println", "System.out.println"}},
	{kind: printing, family: syntax.Rust, paths: []string{"println!", "print!"}},
	{kind: printing, family: syntax.CSharp, paths: []string{"Console.WriteLine", "System.Console.WriteLine"}},
	{kind: printing, family: syntax.Ruby, paths: []string{"puts"}},
	{kind: printing, family: syntax.C, paths: []string{"printf", "std.printf"}},
}

func isStatementForm(n *ast.Node) bool { return n.Is(ast.Debugger) }
func hasNoArguments(n *ast.Node) bool  { return n.Child(ast.AsArgument) == nil }
func hasArguments(n *ast.Node) bool    { return !hasNoArguments(n) }
func namesNoStream(n *ast.Node) bool   { return n.Keyword("file") == nil && n.Keyword("stream") == nil }

// returnsNoText tells PHP's print_r($a) and print_r($a, false), which print, from print_r($a, true).
func returnsNoText(n *ast.Node) bool {
	mode := cmp.Or(n.Argument(1), n.Keyword("return"))
	return hasArguments(n) && (mode == nil || strings.EqualFold(mode.Text(), "false") || mode.Text() == "0")
}

// waitsForClient recognises Node's inspector.open(port, host, true).
func waitsForClient(n *ast.Node) bool { return n.Argument(2).Text() == "true" }

// pausesPlaywright recognises `await page.pause()` in a file that names Playwright.
func pausesPlaywright(n *ast.Node) bool {
	return n.Receiver().Name() == "page" && hasNoArguments(n) && strings.Contains(n.Source.Text, "playwright")
}
