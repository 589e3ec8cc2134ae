package debugcode

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// leftover is a call that a row of the table names.
type leftover struct {
	*call
	node *ast.Node
}

// name is the call as it is written, without its arguments.
func (l leftover) name() string {
	if l.node.Is(ast.Debugger) {
		return debuggerStatement
	}
	callee := l.node.Child(ast.AsCallee)
	const longest = 40
	name := callee.Text()
	if len(name) > longest || strings.Contains(name, "\n") {
		name = callee.Name()
	}
	if l.family == syntax.Ruby || l.family == syntax.Rust || l.family == syntax.Shell {
		return name
	}
	return name + "()"
}

// tableRule fills in what the table says of a kind: its languages, and a trigger for each name.
func tableRule(of kind, r rule.Rule) *rule.Rule {
	var families []syntax.Language
	for _, row := range calls {
		if row.kind != of {
			continue
		}
		families = append(families, row.family)
		for _, path := range row.paths {
			word := row.words(path)[0]
			if len(word) >= keyword.MinLength {
				r.Triggers = append(r.Triggers, word)
				continue
			}
			for _, form := range []string{
				" ? ", "\t? ", "\n? ", " ?(", "\t?(", "\n?(", ">?(", "(?(", "@?(", "\"?(", "n?(", "=? ", ";?(", "{?(",
				"\\?(",
			} {
				r.Triggers = append(r.Triggers, strings.Replace(form, "?", word, 1))
			}
		}
	}
	r.Languages = syntax.Families(families...)
	return &r
}

// words returns what a file must spell out to make the call, the rarest first.
func (c call) words(path string) []string {
	return slices.SortedStableFunc(slices.Values(identifiersIn(c.argument+" "+path)), func(a, b string) int {
		return len(b) - len(a)
	})
}

func identifiersIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordByte(byte(r)) })
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// mentions reports whether the text holds every word of a name of that kind. An alias has to
// spell them out too, so a file without them need not be parsed.
func mentions(file *source.File, of kind) bool {
	family, lacking := file.Language.Family(), map[string]bool{}
	lacks := func(word string) bool {
		if _, known := lacking[word]; !known {
			lacking[word] = !hasWord(file.Text, word)
		}
		return lacking[word]
	}
	return slices.ContainsFunc(calls, func(row call) bool {
		return row.kind == of && row.family == family &&
			slices.ContainsFunc(row.paths, func(path string) bool { return !slices.ContainsFunc(row.words(path), lacks) })
	})
}

func hasWord(text []byte, word string) bool {
	for range wordOffsets(text, word) {
		return true
	}
	return false
}

// wordOffsets yields the places where a word is no part of a longer one.
func wordOffsets(text []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := bytes.Index(text[from:], []byte(word))
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(word)
			// In a notebook, a line may start after a spelled-out line break.
			startsWord := start == 0 || !isWordByte(text[start-1]) || bytes.HasSuffix(text[:start], []byte(`\n`))
			if startsWord && (end == len(text) || !isWordByte(text[end])) && !yield(start) {
				return
			}
			from = end
		}
	}
}

// analysis is what the table finds in one file.
type analysis struct {
	file      *source.File
	code      *syntax.File
	leftovers []leftover
	// removable holds the statements that are nothing but a leftover.
	removable map[*ast.Node]bool
	imports   source.Memo
}

type analysisKey struct{}

// eachLeftover visits the file's leftovers of one kind.
func eachLeftover(pass *rule.Pass, of kind, visit func(*analysis, leftover)) error {
	if !mentions(pass.File, of) {
		return nil
	}
	code, err := pass.File.Syntax(pass.Context)
	if err != nil {
		return err
	}
	found := source.Remember(&pass.File.Memo, analysisKey{}, func() *analysis { return analyse(pass.File, code) })
	for _, each := range found.leftovers {
		if each.kind == of && pass.Context.Err() == nil {
			visit(found, each)
		}
	}
	return nil
}

func analyse(file *source.File, code *syntax.File) *analysis {
	rows := map[string]*call{}
	for i, row := range calls {
		if row.family == file.Language.Family() {
			for _, path := range row.paths {
				rows[path] = &calls[i]
			}
		}
	}
	prefixes := []string{""}
	for _, imported := range code.Imports() {
		if imported.Wildcard {
			prefixes = append(prefixes, imported.Module+".")
		}
	}
	found := &analysis{file: file, code: code, removable: map[*ast.Node]bool{}}
	for node := range code.All(ast.Call, ast.Debugger) {
		name := syntax.Name{Path: debuggerStatement}
		if node.Is(ast.Call) {
			name = code.Resolve(node.Child(ast.AsCallee))
		}
		var row *call
		for i := 0; i < len(prefixes) && row == nil && !name.Shadowed; i++ {
			written := strings.TrimPrefix(strings.TrimPrefix(name.Path, "window."), "globalThis.")
			// Ruby parses each link of Kernel.binding.pry as a call.
			row = rows[prefixes[i]+strings.Replace(written, "binding().", "binding.", 1)]
		}
		if row == nil && node.Receiver() != nil {
			row = rows["*."+node.Name()]
		}
		if row != nil && (row.when == nil || row.when(node)) && (row.argument == "" || row.argument == node.Argument(0).Text()) {
			found.leftovers = append(found.leftovers, leftover{row, node})
			if statement := wholeStatement(node); statement != nil {
				found.removable[statement] = true
			}
		}
	}
	return found
}

// wholeStatement returns the statement that is nothing but the call, or nil.
func wholeStatement(call *ast.Node) *ast.Node {
	switch {
	case call.Parent.Is(ast.Statement):
		return call.Parent
	case call.IsStatement():
		return call
	}
	return nil
}

// isGuardedBy reports whether a condition around the node holds one of the words, in any letter case.
func isGuardedBy(node *ast.Node, words ...string) bool {
	for condition := range node.Conditions() {
		if substring.AnyIn(strings.ToLower(condition.Text()), words...) {
			return true
		}
	}
	return false
}
