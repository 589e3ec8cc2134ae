package taint

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/modules"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

func folderOf(u *unit) string { return path.Dir(u.file.Path) }

func isCapitalised(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

func (f *frame) moduleAt(name, file string) *value {
	v := unknown.named(name)
	if u := f.load(file); u != nil {
		v.entity = &entity{unit: u, node: u.code.Root, path: name}
	}
	return v
}

// module returns a Python or JavaScript module, or a Go package, as a file imports it.
func (f *frame) module(from *unit, name string) *value {
	switch from.family {
	case syntax.Python:
		found := modules.Python(f.Tree, from.file.Path, name)
		if found != "" && path.Ext(found) != ".py" {
			return &value{origin: unknown.origin, text: catalog.Hole, name: name, entity: &entity{unit: from, path: name}}
		}
		return f.moduleAt(name, found)
	case syntax.Go:
		if dir := modules.GoPackage(f.Tree, from.file.Path, name); dir != "" {
			return &value{origin: unknown.origin, text: catalog.Hole, name: name, entity: &entity{unit: from, path: dir}}
		}
	case syntax.JavaScript:
		module := f.moduleAt(name, modules.JavaScript(f.ctx, f.Tree, from.file.Path, name))
		if module.entity != nil {
			if whole := f.export(module.entity, wholeModule); whole != nil {
				return whole
			}
		}
		return module
	}
	return unknown.named(name)
}

// imported returns what an import statement binds to a name.
func (f *frame) imported(binding *syntax.Binding) *value {
	if unread := f.unread(binding.Import); unread != nil {
		return unread
	}
	var found *value
	switch f.family {
	case syntax.Java:
		class, member := cutLast(binding.Import)
		if found = f.javaClass(f.unit, binding.Import); found == nil && binding.Definition.HasModifier("static") {
			if owner := f.javaClass(f.unit, class); owner != nil {
				found = f.memberOf(owner, member, binding.Import)
			}
		}
	case syntax.PHP:
		found = f.classIn(modules.PHPClass(f.ctx, f.Tree, f.file.Path, binding.Import), binding.Import)
	default:
		found = f.importedMember(binding)
	}
	return cmp.Or(found, unknown.named(binding.Import))
}

func (f *frame) importedMember(binding *syntax.Binding) *value {
	for _, statement := range f.code.ImportsOf(binding.Definition) {
		for _, name := range statement.Names {
			if cmp.Or(name.Alias, name.Name) != binding.Name {
				continue
			}
			module := f.module(f.unit, statement.Module)
			if module.entity == nil && module.parts == nil {
				return nil
			}
			if name.Name == "default" && (module.entity == nil || !module.entity.node.Is(ast.Module) || f.export(module.entity, name.Name) == nil) {
				return module
			}
			return f.member(module, name.Name, statement.Node)
		}
	}
	return f.module(f.unit, binding.Import)
}

func cutLast(dotted string) (before, last string) {
	at := strings.LastIndexByte(dotted, '.')
	return dotted[:max(at, 0)], dotted[at+1:]
}

// undefined returns what a name means that the file does not define.
func (f *frame) undefined(identifier *ast.Node) *value {
	name := f.code.Resolve(identifier).Path
	var unread *value
	switch {
	case f.family == syntax.Go && !isPredeclared(name):
		if found := f.goDefinition(f.unit, folderOf(f.unit), "", name); found != nil {
			return found.named(cmp.Or(found.name, name))
		}
	case f.family == syntax.Java, f.family == syntax.PHP, f.family == syntax.Python && len(f.code.Wildcards()) > 0:
		unread = f.unread(name)
	}
	var found *value
	for _, wildcard := range f.code.Wildcards() {
		if qualified := wildcard + "." + name; f.family == syntax.Python && len(f.rowsFor(qualified+"()"))+len(f.rowsFor(qualified)) > 0 {
			return unknown.named(qualified)
		} else if unread == nil && found == nil && (f.family == syntax.Java || f.family == syntax.Python) {
			if f.family == syntax.Java && isCapitalised(name) {
				found = f.javaClass(f.unit, qualified)
			} else if module := f.module(f.unit, wildcard); module.entity != nil {
				found = f.export(module.entity, name)
			}
		}
	}
	switch {
	case found != nil:
	case unread != nil:
		return unread
	case f.family == syntax.Java && isCapitalised(name):
		found = f.javaClass(f.unit, name)
	case f.family == syntax.Java && f.receiver().entity != nil:
		found = f.memberOf(f.receiver(), name, name)
	case f.family == syntax.PHP:
		found = cmp.Or(f.classIn(modules.PHPClass(f.ctx, f.Tree, f.file.Path, name), name), f.included(name))
	}
	return cmp.Or(found, unknown.named(name))
}

func (f *frame) classIn(file, name string) *value {
	_, last := cutLast(name)
	if u := f.load(file); u != nil {
		if binding := u.code.Declared(u.code.Root, last); binding != nil && binding.Definition.Is(ast.Class) {
			return f.valueOf(u, binding).named(name)
		}
	}
	return nil
}

// included finds a PHP function in the files that this one includes.
func (f *frame) included(name string) *value {
	for statement := range f.code.Root.Children() {
		include := statement.Child(ast.AsValue)
		if !strings.HasPrefix(include.Name(), "require") && !strings.HasPrefix(include.Name(), "include") {
			continue
		}
		written, _ := cmp.Or(include.Argument(0).Child(ast.AsRight), include.Argument(0)).StringValue()
		if u := f.load(modules.Beside(f.Tree, f.file.Path, written)); u != nil {
			if binding := u.code.Declared(u.code.Root, name); binding != nil {
				return f.valueOf(u, binding)
			}
		}
	}
	return nil
}
