package program

import (
	"path"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type golang struct{ standalone }

func (l golang) locate(from *ir.Module, module string) string {
	return modules.GoPackage(l.Tree, from.Path, module)
}

func (golang) open(location, _ string) Symbol { return Symbol{Scope: Scope{location, syntax.Go}} }

func (l golang) member(folder, name string) Symbol {
	return l.firstDefined(modules.GoFilesDeclaring(l.Tree, folder, "", name), name)
}

func (l golang) free(from *ir.Module, name string) Symbol {
	switch name {
	case "append", "cap", "close", "copy", "delete", "len", "make", "max", "min", "new", "panic",
		"any", "bool", "byte", "error", "float64", "int", "int32", "int64", "rune", "string", "uint", "uint64":
		return Symbol{}
	}
	return l.member(path.Dir(from.Path), name)
}

func (l golang) extensions(class *ir.Class, method string) []string {
	return modules.GoFilesDeclaring(l.Tree, path.Dir(class.Module.Path), class.Name, method)
}
