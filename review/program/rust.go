package program

import (
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type rust struct{ standalone }

// folderOf returns the folder that holds the submodules of a module's file.
func folderOf(file string) string {
	switch path.Base(file) {
	case "mod.rs", "lib.rs", "main.rs":
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, ".rs")
}

// fileOf is the reverse of folderOf.
func (l rust) fileOf(folder string) string {
	return modules.FirstFile(l.Tree,
		folder+".rs", path.Join(folder, "mod.rs"), path.Join(folder, "lib.rs"), path.Join(folder, "main.rs"))
}

// step returns the file of the module that a name leads to from another's, or "".
func (l rust) step(from, name string) string {
	switch name {
	case "self":
		return from
	case "super":
		return l.fileOf(path.Dir(folderOf(from)))
	case "crate":
		for folder := range modules.Ancestors(from) {
			if root := modules.FirstFile(l.Tree, path.Join(folder, "lib.rs"),
				path.Join(folder, "main.rs")); root != "" {
				return root
			}
		}
		return ""
	}
	return l.fileOf(path.Join(folderOf(from), name))
}

// locate follows a path as far as it names modules.
func (l rust) locate(from *ir.Module, module string) (location string) {
	at := from.Path
	for name := range strings.SplitSeq(module, ".") {
		if at = l.step(at, name); at == "" {
			break
		}
		location = at
	}
	return location
}

func (l rust) open(location, module string) Symbol {
	if last := lastName(module); path.Base(folderOf(location)) != last {
		return l.member(location, last)
	}
	return Symbol{Scope: Scope{location, syntax.Rust}}
}

func (l rust) member(location, name string) Symbol {
	if inner := l.step(location, name); inner != "" {
		return Symbol{Scope: Scope{inner, syntax.Rust}}
	}
	return l.defined(location, name)
}

func (l rust) free(from *ir.Module, name string) Symbol {
	if inner := l.step(from.Path, name); inner != "" {
		return Symbol{Scope: Scope{inner, syntax.Rust}}
	}
	for _, module := range from.Wildcards {
		if found := l.defined(l.locate(from, strings.ReplaceAll(module, "::", ".")), name); found.Exists() {
			return found
		}
	}
	return Symbol{}
}

// extensions lists the files beside a type's own that have an impl block for it.
func (l rust) extensions(class *ir.Class, _ string) []string {
	return l.declaring(l.siblings(path.Dir(class.Module.Path), ".rs"), class.Name, "impl", "for")
}
