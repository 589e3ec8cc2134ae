package program

import (
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type javascript struct{ standalone }

func (l javascript) locate(from *ir.Module, module string) string {
	return modules.JavaScript(l.Tree, from.Path, module)
}

func (l javascript) open(location, _ string) Symbol {
	// `module.exports = exports` and `module.exports = {}` leave the members to later assignments.
	if module := l.Module(location); module != nil && module.Exports[ir.WholeModule] != nil {
		if whole := module.Exports[ir.WholeModule]; len(module.Exports) == 1 || whole.Value().Is(ir.Closure, ir.Load) {
			return Symbol{Variable: whole}
		}
	}
	return Symbol{Scope: Scope{location, syntax.JavaScript}}
}

func (l javascript) member(location, name string) Symbol {
	return l.exported(location, name, map[string]bool{})
}

func (l javascript) exported(location, name string, seen map[string]bool) Symbol {
	module := l.Module(location)
	if module == nil || seen[location] {
		return Symbol{}
	}
	if seen[location] = true; module.Exports[name] != nil {
		return Symbol{Variable: module.Exports[name]}
	}
	if listed := module.Exports[ir.WholeModule].Value().Keyword(name); listed.Is(ir.Load) {
		return Symbol{Variable: listed.Variable}
	}
	// Of many modules that are passed on, only one that has the name is worth parsing.
	for _, mustMention := range []bool{true, false} {
		for _, other := range module.Reexports {
			next := l.locate(module, other)
			if next == "" {
				continue
			}
			mayHave := false
			l.Tree.Borrow(next, func(file *source.File) {
				mayHave = file.HasWord(name) || !mustMention && file.HasWord("export *")
			})
			if !mayHave {
				continue
			}
			if found := l.exported(next, name, seen); found.Exists() {
				return found
			}
		}
	}
	return Symbol{}
}

// ValueOf returns the definition of what a module has made its whole export, or nil.
func (p *Program) ValueOf(scope Scope) *ir.Variable {
	if scope.Language != syntax.JavaScript || p.Module(scope.Location) == nil {
		return nil
	}
	return p.Module(scope.Location).Exports[ir.WholeModule]
}

// dotsOnly matches a module that is named by its place alone, such as "." or "../index.js".
var dotsOnly = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(from|require\(|import\()\s*["']\.[./]*(index[.\w]*)?["']`)
})

// ImportsFromBelow yields the files in and below an index file's folder that may import it without naming that folder,
// each with every word by which it may use what it imports.
func (p *Program) ImportsFromBelow(index string) iter.Seq2[string, string] {
	return func(yield func(file, word string) bool) {
		if index == "" {
			return
		}
		folder, _ := path.Split(index)
		for _, file := range p.Files(syntax.JavaScript) {
			mayImport := false
			if strings.HasPrefix(file, folder) {
				p.Tree.Borrow(file, func(text *source.File) { mayImport = dotsOnly().Match(text.Text) })
			}
			if !mayImport || p.Module(file) == nil {
				continue
			}
			for _, word := range p.wordsFor(p.Module(file), index) {
				if !yield(file, word) {
					return
				}
			}
		}
	}
}

// wordsFor lists the variables into which a module imports a file, and the calls by which a function can load it.
func (p *Program) wordsFor(module *ir.Module, imported string) []string {
	words := []string{"require", "import"}
	for _, name := range slices.Sorted(maps.Keys(module.Names)) {
		if value := module.Names[name].Value(); value.Is(ir.Import) && p.Locate(module, value) == imported {
			words = append(words, name)
		}
	}
	return words
}

// Reexported lists the names that a module passes on with `export * from` one of some others.
func (p *Program) Reexported(from *ir.Module, others []string) (names []string) {
	seen := map[*ir.Module]bool{from: true}
	var follow func(from *ir.Module, others []string)
	follow = func(from *ir.Module, others []string) {
		for _, other := range others {
			if module := p.Module(p.linker(from.Language).locate(from, other)); module != nil && !seen[module] {
				seen[module], names = true, append(names, slices.Sorted(maps.Keys(module.Exports))...)
				follow(module, module.Reexports)
			}
		}
	}
	follow(from, others)
	return names
}
