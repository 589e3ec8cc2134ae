package taint

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// wholeModule is the export that `module.exports = x` makes.
const wholeModule = "module.exports"

// export returns a member of a module or package, or nil.
func (f *frame) export(module *entity, name string) *value {
	u := module.unit
	switch u.family {
	case syntax.Go:
		return f.goDefinition(u, module.path, "", name)
	case syntax.JavaScript:
		return f.once(module.node, name, func() *value { return f.beside(u, module.node).scriptExport(name) })
	}
	inner := strings.TrimSuffix(module.path, ".") + "." + name
	if module.node != nil {
		if binding := u.code.Declared(module.node, name); binding != nil && binding.Import != "."+name {
			return f.valueOf(u, binding)
		}
		inner = "." + name
		if !strings.HasSuffix(u.file.Path, "__init__.py") {
			return nil
		}
	}
	if found := f.module(u, inner); found.entity != nil {
		return found
	}
	return nil
}

func (f *frame) scriptExport(name string) *value {
	for statement := range f.code.Root.Children() {
		written := statement.Child(ast.AsValue)
		if target := written.Child(ast.AsTarget).Text(); statement.Is(ast.Statement) && (target == name && name == wholeModule || target == "exports."+name || target == wholeModule+"."+name) {
			return f.eval(written.Child(ast.AsValue))
		}
		if name == "default" && statement.HasModifier("default") {
			return f.eval(written)
		}
	}
	if name == wholeModule {
		return nil
	}
	if binding := f.code.Declared(f.code.Root, name); binding != nil {
		return f.valueOf(f.unit, binding)
	}
	for _, statement := range f.code.Imports() {
		original := name
		isListed := false
		for _, listed := range statement.Names {
			if cmp.Or(listed.Alias, listed.Name) == name {
				original, isListed = listed.Name, true
			}
		}
		if statement.Reexport && (isListed || statement.Wildcard) {
			if module := f.module(f.unit, statement.Module); module.entity != nil {
				if found := f.memberOf(module, original, name); found != nil {
					return found
				}
			}
		}
	}
	return nil
}
