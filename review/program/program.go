// Package program links the lowered files of one tree: it says what an import or a free name refers to, which
// methods a class has, and which classes implement it.
//
// Nothing is read ahead of need. A file is lowered when a name leads to it, and then only once.
package program

import (
	"context"
	"sync/atomic"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/ir/lower"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Program is the code of one tree. It is safe for concurrent use.
type Program struct {
	Tree source.Tree
	// Cutoffs holds the places at which the program, or an analysis of it, met a limit.
	Cutoffs *Cutoffs

	ctx  context.Context
	memo *source.Memo
	// size counts the bytes of the files that have been lowered.
	size *atomic.Int64
	// unreadable is told of each file that a name leads to and that cannot be parsed.
	unreadable func(path string, err error)
}

// New links a tree. A file that cannot be parsed counts as a library, and is reported to unreadable.
func New(ctx context.Context, tree source.Tree, unreadable func(path string, err error)) *Program {
	return &Program{
		Tree: tree, Cutoffs: &Cutoffs{}, ctx: ctx, memo: &source.Memo{}, size: &atomic.Int64{}, unreadable: unreadable,
	}
}

// Resumed returns the program, with all that it has read, for work that goes on after its own context has ended.
func (p *Program) Resumed(ctx context.Context, unreadable func(path string, err error)) *Program {
	resumed := *p
	resumed.ctx, resumed.unreadable = ctx, unreadable
	return &resumed
}

// Emptied returns the program without anything that it has read, so that this can be freed.
func (p *Program) Emptied() *Program {
	emptied := *p
	emptied.memo, emptied.size = &source.Memo{}, &atomic.Int64{}
	return &emptied
}

// Size returns the bytes of source that the program holds. It takes some twenty times as much memory.
func (p *Program) Size() int64 { return p.size.Load() }

type (
	moduleKey  string
	loweredKey struct{}
	lowered    struct {
		module *ir.Module
		err    error
	}
)

// Module returns a file's lowered code, or nil if there is no such source file.
func (p *Program) Module(path string) *ir.Module {
	if path == "" {
		return nil
	}
	return source.Remember(p.memo, moduleKey(path), func() (module *ir.Module) {
		p.Tree.Borrow(path, func(file *source.File) {
			if file == nil || file.Language == "" {
				return
			}
			// Both sides of a change share a file that did not change, and so its lowering.
			result := source.Remember(&file.Memo, loweredKey{}, func() lowered {
				module, err := lower.File(p.ctx, file)
				return lowered{module, err}
			})
			p.size.Add(int64(len(file.Text)))
			if module = result.module; result.err != nil {
				p.unreadable(path, result.err)
			}
		})
		return module
	})
}

// Symbol is what a name refers to: a definition, or a scope that has members. The zero value is nothing.
type Symbol struct {
	Variable *ir.Variable
	Scope    Scope
}

// Exists reports whether the name was found in the tree.
func (s Symbol) Exists() bool { return s != Symbol{} }

// Scope is a module or a package.
type Scope struct {
	// Location is the path of its file or its folder.
	Location string
	Language syntax.Language
}

// linker is what one family of languages knows of its modules.
type linker interface {
	// locate returns the file or the folder that an import names, or "". It parses nothing.
	locate(from *ir.Module, module string) string
	// home returns the file that defines a name, if locate does not say and no parse is needed, and else "".
	home(from *ir.Module, name *ir.Node) string
	// open returns what an import of a module, found at a location, stands for.
	open(location, module string) Symbol
	// member looks a name up in a scope.
	member(location, name string) Symbol
	// free looks up a name that a file uses and does not define.
	free(from *ir.Module, name string) Symbol
	// extensions lists the files that may add methods to a class, beside its own.
	extensions(class *ir.Class, method string) []string
}

// standalone is the linker of a language whose files are each taken alone. Others embed it for its defaults.
type standalone struct{ *Program }

func (standalone) locate(*ir.Module, string) string      { return "" }
func (standalone) home(*ir.Module, *ir.Node) string      { return "" }
func (standalone) open(string, string) Symbol            { return Symbol{} }
func (standalone) member(string, string) Symbol          { return Symbol{} }
func (standalone) free(*ir.Module, string) Symbol        { return Symbol{} }
func (standalone) extensions(*ir.Class, string) []string { return nil }

func (p *Program) linker(language syntax.Language) linker {
	base := standalone{p}
	switch language {
	case syntax.Python:
		return python{base}
	case syntax.JavaScript:
		return javascript{base}
	case syntax.Go:
		return golang{base}
	case syntax.Java, syntax.Kotlin:
		return jvm{base}
	case syntax.CSharp:
		return csharp{base}
	case syntax.PHP:
		return php{base}
	case syntax.Ruby:
		return ruby{base}
	case syntax.Rust:
		return rust{base}
	}
	return base
}

type (
	locationKey struct {
		from   *ir.Module
		module string
	}
	freeKey locationKey
	homeKey locationKey
)

// Locate returns the file or the folder of the tree that an ir.Import node names, or "" for a library.
func (p *Program) Locate(from *ir.Module, imported *ir.Node) string {
	module := imported.At(0).Text
	return source.Remember(p.memo, locationKey{from, module}, func() string {
		return p.linker(from.Language).locate(from, module)
	})
}

// Home returns the file that is likely to define what an ir.Import or ir.Name node names, or "". It parses nothing.
func (p *Program) Home(from *ir.Module, name *ir.Node) string {
	return source.Remember(p.memo, homeKey{from, name.Text}, func() string { return p.findHome(from, name) })
}

func (p *Program) findHome(from *ir.Module, name *ir.Node) string {
	location := p.linker(from.Language).home(from, name)
	if location == "" && name.Is(ir.Import) {
		location = p.Locate(from, name)
	}
	if syntax.Detect(location, nil) == "" {
		return ""
	}
	return location
}

// Import returns the module that an ir.Import node names. The caller looks the node's member up in it.
func (p *Program) Import(from *ir.Module, imported *ir.Node) Symbol {
	if location := p.Locate(from, imported); location != "" {
		return p.linker(from.Language).open(location, imported.At(0).Text)
	}
	return Symbol{}
}

// Member looks a name up in a module or a package.
func (p *Program) Member(scope Scope, name string) Symbol {
	return p.linker(scope.Language).member(scope.Location, name)
}

// Free looks up a name that a file uses and does not define.
func (p *Program) Free(from *ir.Module, name string) Symbol {
	if v := from.Names[name]; v != nil && v.Writes > 0 {
		return Symbol{Variable: v}
	}
	return source.Remember(p.memo, freeKey{from, name}, func() Symbol {
		return p.linker(from.Language).free(from, name)
	})
}

// defined returns what the top level of a file defines under a name.
func (p *Program) defined(path, name string) Symbol {
	if module := p.Module(path); module != nil && module.Names[name] != nil {
		return Symbol{Variable: module.Names[name]}
	}
	return Symbol{}
}

// firstDefined returns the first of some files' definitions of a name that is not an import.
func (p *Program) firstDefined(paths []string, name string) Symbol {
	for _, path := range paths {
		if found := p.defined(path, name); found.Exists() && !found.Variable.Value().Is(ir.Import) {
			return found
		}
	}
	return Symbol{}
}

// Related reports whether code in one family of languages can call code in another.
func Related(a, b syntax.Language) bool {
	isJVM := func(l syntax.Language) bool { return l == syntax.Java || l == syntax.Kotlin }
	return a == b || isJVM(a) && isJVM(b)
}
