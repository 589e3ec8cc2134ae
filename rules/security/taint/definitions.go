package taint

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// deepestBase is how many classes up a member is looked for.
const deepestBase = 4

// outerKey stands for something that is defined outside the running function.
type outerKey struct {
	node    *ast.Node
	name    string
	mayLoad bool
}

// once computes the value of a definition once. While it does, a cycle finds it unknown.
func (f *frame) once(node *ast.Node, name string, compute func() *value) *value {
	key := outerKey{node, name, f.mayLoad()}
	if v, known := f.outer[key]; known {
		return v
	}
	if f.defining >= longestDefinition {
		return unknown
	}
	f.outer[key] = unknown
	f.defining++
	v := compute()
	f.defining--
	f.outer[key] = v
	return v
}

// beside makes a frame in which to evaluate a definition of some file.
func (f *frame) beside(u *unit, scope *ast.Node) *frame {
	other := f.newFrame(&entity{unit: u, node: scope}, f, nil)
	other.calls, other.state.checked = f.calls, nil
	return other
}

// valueOf returns what a name holds that no running frame has set.
func (f *frame) valueOf(u *unit, binding *syntax.Binding) *value {
	definition := binding.Definition
	return f.once(definition, binding.Name, func() *value {
		there := f.beside(u, cmp.Or(definition.Enclosing(ast.Function, ast.Module), u.code.Root))
		switch {
		case binding.Import != "":
			return there.imported(binding)
		case definition.Is(ast.Function, ast.Class):
			made := &entity{unit: u, node: definition}
			for outer := f; outer != nil && made.outer == nil; outer = outer.lexical {
				if outer.function == there.function {
					made.outer = outer
				}
			}
			return &value{text: catalog.Hole, name: "~" + binding.Name, entity: made}
		}
		v := there.classify(unknown.named("~"+binding.Name), definition)
		if written := binding.Value(); written != nil && binding.Scope.Is(ast.Module, ast.Class) {
			v = f.fromOutside(binding, there.eval(written))
			// A field's first value is only a default.
			if binding.Scope.Is(ast.Class) && (v.constant == aNull || v.soft && u.family != syntax.Python && !definition.Parent.HasModifier("static")) {
				v = unknown
			}
		} else if module := u.code.Resolve(binding.Target); module.Imported {
			v = there.destructured(binding)
		} else if injected := there.injected(definition.Parent); injected != nil {
			v = injected
		}
		return there.typed(v, binding.Type())
	})
}

// destructured evaluates a definition such as `const {a} = require("b")` for one of its names.
func (f *frame) destructured(binding *syntax.Binding) *value {
	f.eval(binding.Definition)
	return cmp.Or(f.get(f.intern(variable{binding: binding})), unknown)
}

// memberOf looks a name up in a module, a class or an instance. It returns nil if it is not there.
func (f *frame) memberOf(object *value, name, path string) *value {
	owner := object.entity
	var found *value
	switch {
	case owner.node.Is(ast.Function):
		if found = f.prototypeMember(owner, name); found != nil && found.entity != nil {
			found = found.boundTo(object)
		}
	case owner.node.Is(ast.Class):
		found = f.classMember(owner, name, deepestBase)
		if found != nil && found.entity != nil && found.entity.node.Is(ast.Function) {
			found = found.boundTo(object)
		} else if len(object.flows) > 0 {
			return nil
		}
	default:
		found = f.export(owner, name)
	}
	if found != nil && (found.entity != nil && !found.entity.instance || found.name == "") && found.constant == notConstant {
		return found.named(path)
	}
	return found
}

func (f *frame) classMember(class *entity, name string, depth int) *value {
	u := class.unit
	if u.family == syntax.Go {
		if field := f.goField(class, name); field != nil {
			return field
		}
		owner := class.node.Name()
		if class.node.Child(ast.AsBody).Type() == "interface_type" {
			owner = anyType
		}
		return f.goDefinition(u, folderOf(u), owner, name)
	}
	binding := cmp.Or(u.code.Declared(class.node, name), u.code.Declared(class.node, "$"+name))
	if binding != nil && binding.Definition.Is(ast.Function) && binding.Definition.Child(ast.AsBody) == nil {
		if implementation := f.javaImplementation(class); implementation != nil && depth > 0 {
			return f.classMember(implementation.entity, name, depth-1)
		}
	}
	if binding != nil && (binding.Target == nil || binding.Value() != nil || binding.Type() != nil) {
		return f.valueOf(u, binding)
	}
	if set := f.setByConstructor(class, name); set != nil || depth == 0 {
		return set
	}
	for _, base := range f.basesOf(class) {
		if base.entity != nil && base.entity.node.Is(ast.Class) {
			if found := f.classMember(base.entity, name, depth-1); found != nil {
				return found
			}
		}
	}
	return nil
}

func (f *frame) basesOf(class *entity) []*value {
	return f.once(class.node, "<bases>", func() *value {
		var bases []*value
		for written := range class.node.All(ast.AsType) {
			bases = append(bases, f.beside(class.unit, class.unit.code.Root).eval(syntax.TypeName(written)))
		}
		return listOf(bases...)
	}).contents().items
}

// unreadBases returns the names of the classes that a class extends and that are still unread.
func (f *frame) unreadBases(class *entity, depth int) (names nameSet) {
	if class == nil || !class.node.Is(ast.Class) || depth == 0 {
		return 0
	}
	for _, base := range f.basesOf(class) {
		names |= base.foreign | f.unreadBases(base.entity, depth-1)
	}
	return names
}

// setByConstructor returns what the constructor stores in a field when its own arguments are not known, or nil.
func (f *frame) setByConstructor(class *entity, name string) *value {
	object := f.once(class.node, "", func() *value {
		constructor := constructorOf(class)
		if constructor == nil {
			return unknown
		}
		there := f.beside(class.unit, constructor)
		there.run(harmless.named("~self"), nil)
		return cmp.Or(there.get(there.self), unknown)
	})
	// Other methods may store something else there, so only what kind of object it is counts.
	if set := object.field(name); set != nil && (set.entity != nil || set.foreign != 0 || strings.HasPrefix(set.name, "@") || strings.HasSuffix(set.name, ")")) {
		return &value{origin: set.plus(unknown.origin), text: catalog.Hole, name: set.name, entity: set.entity}
	}
	return nil
}

// prototypeMember finds what JavaScript code assigns to a member of a constructor's prototype, or nil.
func (f *frame) prototypeMember(constructor *entity, name string) *value {
	if !constructor.instance {
		return nil
	}
	u, place := constructor.unit, constructor.node.Name()+".prototype."+name
	return f.once(constructor.node, place, func() *value {
		for statement := range constructor.node.Statement().Parent.Children() {
			if assignment := statement.Child(ast.AsValue); assignment.Child(ast.AsTarget).Text() == place {
				return f.beside(u, u.code.Root).eval(assignment.Child(ast.AsValue))
			}
		}
		return nil
	})
}
