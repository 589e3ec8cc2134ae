package debugcode

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// What tells a program's output from a leftover print.
var (
	scriptWords = []string{
		"cmd", "cli", "bin", "script", "scripts", "tool", "tools", "tooling", "command", "commands", "console", "tasks", "hack",
		"build", "ci", "github", "xtask", "migrations", "seeds", "main", "setup", "manage", "noxfile", "fabfile", "gulpfile",
		"gruntfile", "rakefile", "rake", "magefile", "config", "conf", "gradle", "repl", "terminal", "tui", "shell", "release",
	}
	programSigns = map[syntax.Language][]string{
		syntax.Python:     {"__main__", "import argparse", "import click", "import typer", "sys.argv", "optparse", "\ndef main(", " input(", "(input("},
		syntax.JavaScript: {"process.argv", "process.exit", "require.main", "import.meta.main", "commander", "yargs", "picocolors", "chalk", ".listen("},
		syntax.Go:         {"package main\n", "package main ", "spf13/cobra", "urfave/cli", "\t\"flag\"", "os.Exit("},
		syntax.Java:       {"void main(", "picocli"},
		syntax.Kotlin:     {"fun main("},
		syntax.Rust:       {"fn main(", "clap::", "cargo:", "process::exit"},
		syntax.CSharp:     {" Main(", "args[", "Console.Read", "CreateBuilder(args"},
		syntax.Ruby:       {"ARGV", "$PROGRAM_NAME", "__FILE__ ==", "OptionParser", "Thor"},
		syntax.C:          {" main(", "\nmain(", "getopt", "exit("},
	}
	loggerSigns = []string{"logging.", "logger", "Logger", "LOGGER", "\"log\"", "/slog\"", "zap.", "logrus.", "log::", "tracing::", "loguru", "Slf4j"}
	outputWords = []string{
		"print", "println", "printf", "pprint", "printer", "show", "display", "dump", "report", "reporter", "log", "logger", "debug", "trace",
		"help", "usage", "echo", "warn", "warning", "error", "info", "output", "banner", "main", "verbose", "progress", "prompt", "say",
		"cli", "cmd", "command", "console", "stdout", "summary", "describe", "notify", "fatal", "die", "write",
	}
	switchWords   = []string{"debug", "verbose", "verbosity", "quiet", "silent", "trace", "log", "dry", "dev", "print", "show"}
	scratchLabels = []string{"here", "got here", "im here", "xxx", "xxxx", "asdf", "asd", "wtf", "aaa", "aaaa", "debug", "dbg"}
)

func isScriptPath(filePath string) bool {
	// Every JVM library lives under src/main.
	filePath = strings.ReplaceAll(filePath, "src/main/", "")
	return slices.ContainsFunc(nameWords(filePath), func(word string) bool { return slices.Contains(scriptWords, word) }) ||
		path.Base(filePath) == "Program.cs"
}

// nameWords splits a name at punctuation and between camel humps, into lower-case words.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func holdsAny(text []byte, signs []string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

func isProgram(file *source.File) bool {
	return bytes.HasPrefix(file.Text, []byte("#!")) || isScriptPath(file.Path) || holdsAny(file.Text, programSigns[file.Language.Family()])
}

// printingLines returns the lines that look as if they print, without parsing.
func printingLines(file *source.File) (lines [][]byte) {
	var signs []string
	for _, row := range calls {
		if row.kind == printing && row.family == file.Language.Family() {
			for _, name := range row.paths {
				if row.family == syntax.Ruby {
					signs = append(signs, name+" ")
				}
				name = name[strings.LastIndexByte(name, '.')+1:]
				signs = append(signs, name+"(", name+" (")
			}
		}
	}
	for line := range bytes.Lines(file.Text) {
		line = bytes.TrimLeft(line, " \t")
		if len(line) > 0 && !bytes.ContainsAny(line[:1], "#/*>.") && slices.ContainsFunc(signs, func(sign string) bool { return callsAt(line, sign) }) {
			lines = append(lines, line)
		}
	}
	return lines
}

// callsAt reports whether the line calls the sign, by itself or on one of the objects that print.
func callsAt(line []byte, sign string) bool {
	before, _, found := bytes.Cut(line, []byte(sign))
	if !found || len(before) > 0 && isWordByte(before[len(before)-1]) {
		return false
	}
	receiver, isMember := bytes.CutSuffix(before, []byte("."))
	return !isMember || slices.ContainsFunc([]string{"console", "Console", "fmt", "out", "pprint"}, func(object string) bool {
		return bytes.HasSuffix(receiver, []byte(object))
	})
}

// printsByHabit reports whether printing is how this file or its package talks.
func printsByHabit(pass *rule.Pass, prints int) bool {
	const freely = 3
	before := pass.Before()
	switch {
	case before != nil && len(printingLines(before)) > 0:
		return true
	case holdsAny(pass.File.Text, loggerSigns):
		return false
	case before == nil && prints >= freely:
		return true
	}
	siblings := packageKey{path.Dir(pass.File.Path), path.Ext(pass.File.Path)}
	return source.Remember(pass.Tree.Memo(), siblings, func() bool { return siblings.print(pass) })
}

// packageKey stands for the files of one folder that have one extension.
type packageKey struct{ dir, extension string }

// print reports whether several of the files that the change leaves alone print.
func (k packageKey) print(pass *rule.Pass) bool {
	const filesToRead, several = 12, 2
	read, printers := 0, 0
	for _, entry := range pass.Tree.List(k.dir) {
		sibling := path.Join(k.dir, entry.Name)
		if read == filesToRead || path.Ext(sibling) != k.extension || pass.Changed(sibling) || source.RoleOf(sibling) != source.Product {
			continue
		}
		if file := pass.Tree.File(sibling); file != nil && len(printingLines(file)) > 0 {
			printers++
		}
		read++
	}
	return printers >= several
}

// isPartOfOutput reports whether the code around a call says that it is there to print.
func isPartOfOutput(call *ast.Node) bool {
	for around := call.Enclosing(ast.Function, ast.Class); around != nil; around = around.Enclosing(ast.Function, ast.Class) {
		if slices.ContainsFunc(nameWords(around.Name()), func(word string) bool { return slices.Contains(outputWords, word) }) {
			return true
		}
	}
	for condition := range call.Conditions() {
		if slices.ContainsFunc(nameWords(condition.Text()), func(word string) bool { return slices.Contains(switchWords, word) }) {
			return true
		}
	}
	return false
}

func precedesExit(call *ast.Node) bool {
	statement := call.Statement()
	return statement != nil && statement.Next.Is(ast.Statement, ast.Call, ast.Throw) &&
		substring.AnyIn(strings.ToLower(statement.Next.Text()), "exit", "abort")
}

// hasScratchLabel reports whether a call's first string is the kind that people type while debugging.
func hasScratchLabel(code []byte) bool {
	for _, after := range bytes.Split(code, []byte("("))[1:] {
		if len(after) < 2 || !bytes.ContainsAny(after[:1], "\"'`") {
			continue
		}
		label, _, _ := bytes.Cut(after[1:], after[:1])
		if slices.Contains(scratchLabels, strings.ToLower(strings.Trim(string(label), " :!>=-#*0123456789"))) {
			return true
		}
	}
	return false
}
