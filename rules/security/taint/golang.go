package taint

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/modules"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// anyType stands for the receiver of whichever method of a package implements an interface.
const anyType = "*"

// goDefinition finds a package's function, type or variable, or a method of the type owner.
// Only the files whose text may declare it are parsed.
func (f *frame) goDefinition(from *unit, dir, owner, name string) *value {
	return f.once(from.code.Root, dir+" "+owner+" "+name, func() *value {
		if dir == folderOf(from) {
			if found := f.goDefinitionIn(from, owner, name); found != nil {
				return found
			}
			// Even finding the right file means reading the whole package.
			if unread := f.unread(dir); unread != nil {
				return unread.named("")
			}
		}
		for _, file := range modules.GoFilesDeclaring(f.Tree, dir, owner != "", name) {
			if file == from.file.Path {
				continue
			}
			if unread := f.unread(file); unread != nil {
				return unread.named("")
			}
			if found := f.goDefinitionIn(f.load(file), owner, name); found != nil {
				return found
			}
		}
		return nil
	})
}

func (f *frame) goDefinitionIn(u *unit, owner, name string) *value {
	if u == nil {
		return nil
	}
	if owner == "" {
		if binding := u.code.Declared(u.code.Root, name); binding != nil && binding.Import == "" {
			return f.valueOf(u, binding)
		}
		return nil
	}
	for method := range u.code.Root.Children() {
		receiver := method.Child(ast.AsReceiver)
		if receiver != nil && method.Name() == name && (owner == anyType || syntax.TypeName(receiver.Child(ast.AsType)).Name() == owner) {
			return &value{text: catalog.Hole, entity: &entity{unit: u, node: method}}
		}
	}
	return nil
}

func isPredeclared(name string) bool {
	return catalog.IsNumericType(name) || slices.Contains(strings.Fields("append byte cap close copy delete error len make max min new panic rune string any"), name)
}

func goFieldOf(class *ast.Node, name string) *ast.Node {
	for field := range class.Child(ast.AsBody).ChildOfType("field_declaration_list").Children() {
		for target := range field.All(ast.AsTarget) {
			if target.Text() == name {
				return field
			}
		}
	}
	return nil
}

func (f *frame) goField(class *entity, name string) *value {
	definition := goFieldOf(class.node, name)
	if definition == nil {
		return nil
	}
	return f.once(definition, name, func() *value {
		return f.beside(class.unit, class.unit.code.Root).typed(unknown.named("~"+name), definition.Child(ast.AsType))
	})
}

// fillPointers gives the variables whose address a call takes what it may have written there.
// The result of such a call is only an error.
func (f *frame) fillPointers(c *call, result *value) *value {
	if f.family != syntax.Go || c.callee.entity != nil || c.at(0).name == catalog.Builder {
		return result
	}
	written := result.origin
	if len(written.flows) == 0 {
		written = unknown.origin
	}
	for argument := range c.node.All(ast.AsArgument) {
		if argument.Is(ast.Unary) && argument.Operator() == "&" && !argument.Child(ast.AsValue).Is(ast.Map) {
			filled, before := madeOf(written), f.eval(argument)
			filled.entity, filled.foreign = before.entity, before.foreign
			if name := argument.Child(ast.AsValue); name.Is(ast.Identifier) {
				filled = f.typed(filled, f.code.Lookup(name).Type())
			}
			f.store(argument, f.traced(filled, argument, stored))
			result = unknown.named(result.name)
		}
	}
	return result
}
