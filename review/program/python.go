package program

import (
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type python struct{ standalone }

func (l python) locate(from *ir.Module, module string) string {
	return modules.Python(l.Tree, from.Path, module)
}

// home finds the submodule that `from a import b` names.
func (l python) home(from *ir.Module, name *ir.Node) string {
	if !name.Is(ir.Import) || name.At(1).Text == "" {
		return ""
	}
	return l.locate(from, strings.TrimSuffix(name.At(0).Text, ".")+"."+name.At(1).Text)
}

func (python) open(location, _ string) Symbol { return Symbol{Scope: Scope{location, syntax.Python}} }

func (l python) member(location, name string) Symbol {
	return l.memberOnce(location, name, map[string]bool{})
}

func (l python) memberOnce(location, name string, seen map[string]bool) Symbol {
	if seen[location] {
		return Symbol{}
	}
	seen[location] = true
	folder, isPackage := strings.CutSuffix(location, "__init__.py")
	if path.Ext(location) != ".py" {
		isPackage = true
	} else if module := l.Module(location); module != nil {
		// `from . import a` in a package's own file means the submodule.
		if v := module.Names[name]; v != nil && (!v.Value().Is(ir.Import) || v.Value().At(0).Text != ".") {
			return Symbol{Variable: v}
		}
		if found := l.starred(module, name, seen); found.Exists() {
			return found
		}
	}
	if inner := modules.Python(l.Tree, path.Join(folder, "__init__.py"), "."+name); isPackage && inner != "" {
		return l.open(inner, name)
	}
	return Symbol{}
}

func (l python) free(from *ir.Module, name string) Symbol {
	return l.starred(from, name, map[string]bool{})
}

// starred looks in the modules of a file's `from a import *` statements.
func (l python) starred(from *ir.Module, name string, seen map[string]bool) Symbol {
	for _, module := range from.Wildcards {
		if location := l.locate(from, module); location != "" {
			if found := l.memberOnce(location, name, seen); found.Exists() {
				return found
			}
		}
	}
	return Symbol{}
}
