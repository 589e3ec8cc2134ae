package debugcode

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// habits is how a file talks to its reader. It is told from the text alone, and only from the side
// that is reviewed, so that a review and a scan agree.
type habits struct {
	isProgram bool
	// printsSentences says that the file, or its package, prints several sentences.
	printsSentences bool
	// isTerse says that the file has several prints, all of them in a few words.
	isTerse bool
	// hasOtherChannel says that it has a logger, or runs in a browser, whose users do not see the console.
	hasOtherChannel bool
}

func (h habits) talks() bool { return h.isProgram || h.printsSentences }

func habitsOf(pass *rule.Pass, lines [][]byte) habits {
	const severalSentences, severalWords = 2, 3
	file, styles := pass.File, countStyles(lines)
	hasLogger := substring.AnyIn(file.String(), loggerSigns...)
	siblings := packageKey{path.Dir(file.Path), path.Ext(file.Path)}
	h := habits{isProgram: isProgram(file), hasOtherChannel: hasLogger || file.Language.Family() == syntax.JavaScript}
	h.printsSentences = styles[sentence] >= severalSentences || !h.isProgram && !hasLogger &&
		source.Remember(pass.Tree.Memo(), siblings, func() bool { return siblings.printSentences(pass.Tree) })
	h.isTerse = !h.hasOtherChannel && len(lines) >= severalWords && styles[terse]+styles[sentence] == len(lines)
	return h
}

// countStyles judges each line by the string that opens its print.
func countStyles(lines [][]byte) (counts [scratch + 1]int) {
	for _, line := range lines {
		var text []byte
		if quote := bytes.IndexAny(line, "\"'`"); quote >= 0 {
			text, _, _ = bytes.Cut(line[quote+1:], line[quote:quote+1])
		}
		counts[styleOfText(strings.ReplaceAll(string(text), `\n`, " "))]++
	}
	return counts
}

// packageKey stands for the files of one folder that have one extension.
type packageKey struct{ dir, extension string }

// printSentences reports whether several of the files do.
func (k packageKey) printSentences(tree source.Tree) bool {
	const filesToRead, several = 12, 3
	read, printers := 0, 0
	for _, entry := range tree.List(k.dir) {
		sibling := path.Join(k.dir, entry.Name)
		if read == filesToRead || path.Ext(sibling) != k.extension || source.RoleOf(sibling) != source.Product {
			continue
		}
		tree.Borrow(sibling, func(file *source.File) {
			if countStyles(printingLines(file))[sentence] > 0 {
				printers++
			}
		})
		read++
	}
	return printers >= several
}

var (
	scriptWords = []string{
		"cmd", "cli", "bin", "script", "scripts", "tool", "tools", "tooling", "command", "commands", "console", "tasks",
		"hack", "build", "ci", "github", "xtask", "migrate", "migration", "migrations", "seed", "seeds", "main",
		"setup", "manage", "noxfile", "fabfile", "gulpfile", "gruntfile", "rakefile", "rake", "magefile", "config",
		"conf", "gradle", "repl", "terminal", "tui", "shell", "release", "bench", "benches", "benchmark", "benchmarks",
		"capistrano", "capfile",
	}
	programSigns = map[syntax.Language][]string{
		syntax.Python: {
			"__main__", "import argparse", "import click", "import typer", "sys.argv", "optparse", "\ndef main(",
			" input(", "(input(",
		},
		syntax.JavaScript: {
			"process.argv", "process.exit", "require.main", "import.meta.main", "commander", "yargs", "picocolors",
			"chalk", ".listen(",
		},
		syntax.Go:     {"package main\n", "package main ", "spf13/cobra", "urfave/cli", "\t\"flag\"", "os.Exit("},
		syntax.Java:   {"void main(", "picocli"},
		syntax.Kotlin: {"fun main("},
		syntax.Rust:   {"fn main(", "clap::", "cargo:", "process::exit"},
		syntax.CSharp: {" Main(", "args[", "Console.Read", "CreateBuilder(args"},
		syntax.Ruby:   {"ARGV", "$PROGRAM_NAME", "__FILE__ ==", "OptionParser", "Thor"},
		syntax.C:      {" main(", "\nmain(", "getopt", "exit("},
	}
	loggerSigns = []string{
		"logging.", "logger", "Logger", "LOGGER", "\"log\"", "/slog\"", "zap.", "logrus.", "log::", "tracing::",
		"loguru", "Slf4j",
	}
)

type programKey struct{}

// isProgram reports whether a file is a command or a script, whose job may well be to print.
func isProgram(file *source.File) bool {
	return source.Remember(&file.Memo, programKey{}, func() bool { return looksLikeProgram(file) })
}

func looksLikeProgram(file *source.File) bool {
	if file.Language == syntax.HTML || file.Language == syntax.TSX || file.Language == syntax.Vue ||
		file.Language == syntax.Svelte {
		return false
	}
	return bytes.HasPrefix(file.Text, []byte("#!")) || isScriptPath(file.Path) ||
		substring.AnyIn(file.String(), programSigns[file.Language.Family()]...)
}

func isScriptPath(filePath string) bool {
	// Every JVM library lives under src/main, and a folder in brackets is a part of a web application's routes.
	// In JavaScript, main.js as often starts a page.
	for part := range strings.SplitSeq(strings.ReplaceAll(filePath, "src/main/", ""), "/") {
		isRoute := strings.HasPrefix(part, "(") || strings.HasPrefix(part, "[")
		isScriptWord := func(word string) bool { return slices.Contains(scriptWords, word) }
		if !isRoute && part != "main.js" && part != "main.ts" && slices.ContainsFunc(words.Split(part), isScriptWord) {
			return true
		}
	}
	return path.Base(filePath) == "Program.cs"
}

// printingLines returns the lines that look as if they print, from the call on.
func printingLines(file *source.File) (lines [][]byte) {
	for _, row := range calls {
		if row.kind != printing || row.family != file.Language.Family() || row.isDiagnostic {
			continue
		}
		for _, name := range row.paths {
			for at := range source.Words(searchable(file), name[strings.LastIndexByte(name, '.')+1:]) {
				if line := file.Line(file.LineOf(at)); callsAt(file.Text[line.Start:line.End], at-line.Start, name) {
					lines = append(lines, file.Text[at:min(line.End, at+longestMessage)])
				}
			}
		}
	}
	return lines
}

// callsAt reports whether the last part of a name, at an offset of a line, is a call of that name and in no comment.
func callsAt(line []byte, at int, name string) bool {
	object, function := path.Split(strings.ReplaceAll(name, ".", "/"))
	before, after := line[:at], line[at+len(function):]
	if bytes.ContainsAny(bytes.TrimLeft(line, " \t")[:1], "#/*>") ||
		!bytes.HasPrefix(after, []byte("(")) && !bytes.HasPrefix(after, []byte(" ")) {
		return false
	}
	if receiver, isMember := bytes.CutSuffix(before, []byte(".")); isMember {
		return object != "" && bytes.HasSuffix(receiver, []byte(path.Base(object)))
	}
	return object == "" || object == "pprint/"
}
