package program

import (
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

// ImportsFromBelow returns the variables by which files in and below its folder import an index file without naming
// that folder.
func (p *Program) ImportsFromBelow(index string) (imports []*ir.Variable) {
	if index == "" {
		return nil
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
		module := p.Module(file)
		for _, name := range slices.Sorted(maps.Keys(module.Names)) {
			if v := module.Names[name]; v.Value().Is(ir.Import) && p.Locate(module, v.Value()) == index {
				imports = append(imports, v)
			}
		}
	}
	return imports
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
