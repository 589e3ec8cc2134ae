package debugcode

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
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

// isOutsideNames reports whether a character can be no part of an identifier.
func isOutsideNames(r rune) bool { return r < utf8.RuneSelf && !source.IsNamePart(byte(r)) }

func identifiersIn(text string) []string {
	return strings.FieldsFunc(text, isOutsideNames)
}

// mayCall reports whether the text holds every word of a name of that kind. An alias has to
// spell them out too, so a file without them need not be parsed.
func mayCall(file *source.File, of kind) bool {
	family, lacking := file.Language.Family(), map[string]bool{}
	lacks := func(word string) bool {
		if _, known := lacking[word]; !known {
			lacking[word] = !source.HasWord(searchable(file), word)
		}
		return lacking[word]
	}
	return slices.ContainsFunc(calls, func(row call) bool {
		return row.kind == of && row.family == family &&
			slices.ContainsFunc(row.paths, func(path string) bool {
				return !slices.ContainsFunc(row.words(path), lacks)
			})
	})
}

type searchableKey struct{}

// searchable returns the text in which to look for whole words. In a notebook a line may start after a
// spelled-out line break, which therefore becomes two spaces.
func searchable(file *source.File) string {
	if file.Language != syntax.Notebook {
		return file.String()
	}
	return source.Remember(&file.Memo, searchableKey{}, func() string {
		return strings.ReplaceAll(file.String(), `\n`, "  ")
	})
}

// analysis is what the table finds in one file.
type analysis struct {
	file      *source.File
	code      *syntax.File
	leftovers []leftover
	// removable holds the statements that are nothing but a leftover.
	removable map[*ast.Node]bool
	// memo keeps what would otherwise be worked out again for each leftover.
	memo source.Memo
}

type mentionsKey string

// mentions reports whether the file's code holds one of some words, which spaces part.
func (a *analysis) mentions(words string) bool {
	return source.Remember(&a.memo, mentionsKey(words), func() bool { return a.code.Mentions(words) })
}

type analysisKey struct{}

// eachLeftover visits the file's leftovers of one kind.
func eachLeftover(pass *rule.Pass, of kind, visit func(*analysis, leftover)) error {
	if !mayCall(pass.File, of) {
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
	found := &analysis{file: file, code: code, removable: map[*ast.Node]bool{}}
	found.collect(code)
	return found
}

// collect adds the leftovers of the file's code, or of a body that was parsed apart from it.
func (a *analysis) collect(part *syntax.File) {
	rows := map[string]*call{}
	for i, row := range calls {
		if row.family == a.file.Language.Family() {
			for _, path := range row.paths {
				rows[path] = &calls[i]
			}
		}
	}
	prefixes := []string{""}
	for _, imported := range a.code.Imports() {
		if imported.Wildcard {
			prefixes = append(prefixes, imported.Module+".")
		}
	}
	for node := range part.All(ast.Call, ast.Debugger) {
		name := syntax.Name{Path: debuggerStatement}
		if node.Is(ast.Call) {
			name = part.Resolve(node.Child(ast.AsCallee))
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
		if row != nil && (row.when == nil || row.when(node)) &&
			(row.argument == "" || row.argument == node.Argument(0).Text()) {
			a.leftovers = append(a.leftovers, leftover{row, node})
			if statement := wholeStatement(node); statement != nil {
				a.removable[statement] = true
			}
		}
	}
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
