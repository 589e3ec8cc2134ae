package lower

import (
	"cmp"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// imports defines the names that a statement binds. It leaves nothing to run.
func (b *builder) imports(statement *ast.Node) *ir.Node {
	for _, imported := range b.code.ImportsOf(statement) {
		b.module.Imports = append(b.module.Imports, ast.Dotted(imported.Module))
		for _, bind := range imported.Binds {
			v := b.lookup(statement, bind.Local)
			// Of `try: import a as x / except: import b as x`, the first counts.
			if v == nil || v.Outer != nil || len(v.Values) > 0 {
				continue
			}
			module, member := bind.Path, ""
			if b.importsMembers {
				module, member = importedMember(imported, bind)
			}
			b.module.Imports = append(b.module.Imports, bind.Path)
			v.Fixed = true
			define(v, b.imported(statement, bind.Path, module, member))
		}
	}
	return b.nothing(statement)
}

// importedMember splits what a name is bound to into a module and one of its members, which may be none.
func importedMember(imported ast.Imported, bind ast.Bind) (module, member string) {
	for _, name := range imported.Names {
		if cmp.Or(name.Alias, name.Name) == bind.Local {
			return imported.Module, name.Name
		}
	}
	return bind.Path, ""
}

func (f *file) imported(at *ast.Node, path, module, member string) *ir.Node {
	if f.renamed != nil {
		path = f.renamed.Replace(path)
	}
	return f.labelled(ir.Import, at, path, f.text(at, module), f.text(at, member))
}

// loaded lowers a call such as require("a"). It returns nil for any other call.
func (b *builder) loaded(call *ast.Node) *ir.Node {
	if name := call.Name(); name != "require" && name != "import" && name != "__import__" && name != "import_module" {
		return nil
	}
	module, isLoad := b.code.Loaded(call)
	if !isLoad {
		return nil
	}
	b.module.Imports = append(b.module.Imports, module)
	return b.imported(call, module, module, "")
}
