package lower

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// classValue lowers a class, and defines its name.
func (b *builder) classValue(node *ast.Node) *ir.Node {
	class := b.newClass(node, lastName(syntax.TypeName(node.Child(ast.AsName)).Name()))
	if name := node.Child(ast.AsName); name.Is(ast.Word) {
		class.Name = name.Text()
	}
	class.Interface = strings.HasPrefix(node.Type(), "interface") || node.Type() == "trait_item"
	class.Enumeration = strings.HasPrefix(node.Type(), "enum") || node.HasModifier("enum")
	class.SharesPrivate = node.Type() == "trait_declaration" || node.HasModifier("partial")
	class.Decorators = b.decorators(node)
	for written := range node.All(ast.AsType) {
		if base := b.lower(syntax.TypeName(written)); base != nil {
			name := base.LastName()
			class.Bases = append(class.Bases, base)
			class.Enumeration = class.Enumeration || strings.HasSuffix(name, "Enum") ||
				strings.HasSuffix(name, "Choices")
		}
	}
	// A record, or a class with a primary constructor, has a field for each parameter.
	for parameter := range node.Children() {
		if parameter.Kind == ast.Parameter && parameter.Name() != "" {
			field := b.field(class, parameter.Name(), parameter)
			field.Type, field.Decorators = b.typeOf(parameter.Child(ast.AsType)), b.decorators(parameter)
			class.Components = append(class.Components, field.Name)
		}
	}
	return b.defineClass(node, class, node.Child(ast.AsBody))
}

func (b *builder) newClass(at *ast.Node, name string) *ir.Class {
	class := &ir.Class{
		Name: name, Span: b.spanOf(at), Module: b.module, Owner: b.function, Outer: b.class,
		Fields: map[string]*ir.Variable{}, Methods: map[string][]*ir.Function{},
	}
	if b.isInWrapper {
		b.module.Classes = append(b.module.Classes, class)
	}
	return class
}

// defineClass binds a class's name, and lowers its members. The result runs what stands in its body.
func (b *builder) defineClass(at *ast.Node, class *ir.Class, body *ast.Node) *ir.Node {
	made := b.node(ir.ClassValue, at)
	made.Class = class
	switch {
	case class.Name == "" || class.Partial:
	case b.class != nil:
		define(b.field(b.class, class.Name, at), made)
	default:
		v := b.lookup(at, class.Name)
		if v == nil {
			v = b.own(class.Name, at)
		}
		if v.Outer == nil && len(v.Values) == 0 {
			v.Fixed = true
			define(v, made)
		}
	}
	outer := b.class
	b.class = class
	defer func() { b.class = outer }()
	// Fields come first, so that a constructor knows which of the names that it assigns are theirs.
	members := parts(body)
	for _, isMethod := range []bool{false, true} {
		for _, member := range members {
			if member.Is(ast.Function) == isMethod {
				made.Operands = append(made.Operands, b.classMember(class, member)...)
			}
		}
	}
	return made
}

// classMember lowers one member, and returns what runs when the class is defined.
func (b *builder) classMember(class *ir.Class, member *ast.Node) (steps []*ir.Node) {
	if member.Is(ast.Statement) {
		member = member.First
	}
	switch {
	case member == nil, b.member != nil && b.member(b, class, member):
	case member.Is(ast.Function):
		addMethod(class, b.newFunction(member, class))
	case member.Is(ast.Call) && member.Argument(0).Is(ast.Function) && member.Argument(0).Child(ast.AsName) != nil:
		addMethod(class, b.newFunction(member.Argument(0), class)) // Ruby's `private def run`
	case member.Is(ast.Declaration):
		for definition := range member.All(ast.NoRole) {
			steps = append(steps, b.classMember(class, definition)...)
		}
	case member.Is(ast.Define, ast.Assign):
		return b.fields(class, member)
	default:
		lowered := b.lower(member)
		if lowered.Is(ir.Call) {
			class.Declarations = append(class.Declarations, lowered)
		}
		return []*ir.Node{lowered}
	}
	return steps
}

func addMethod(class *ir.Class, method *ir.Function) {
	name := method.Name
	if method.Constructor {
		name = ir.Constructor
	}
	class.Methods[name] = append(class.Methods[name], method)
	if method.Invoked {
		class.Methods[ir.Invocation] = append(class.Methods[ir.Invocation], method)
	}
}

func (b *builder) fields(class *ir.Class, definition *ast.Node) (steps []*ir.Node) {
	for target := range definition.All(ast.AsTarget) {
		written := definition.Child(ast.AsValue)
		if written.Is(ast.Function) {
			method := b.newFunction(written, class)
			method.Name, method.Private = target.Text(), definition.HasModifier("private")
			addMethod(class, method)
			continue
		}
		field := b.field(class, strings.TrimPrefix(target.Text(), "$"), definition)
		field.Type, field.Fixed = b.declaredType(definition), isFixed(definition)
		field.Decorators = slices.Concat(b.decorators(definition.Parent), b.decorators(definition))
		field.Global = definition.Kind == ast.Assign || field.Name == strings.ToUpper(field.Name) ||
			definition.HasModifier("static") || definition.Parent.HasModifier("static")
		if tag := definition.Child(ast.NoRole); tag.Is(ast.String) {
			field.Decorators = append(field.Decorators, b.lower(tag))
		}
		if definition.Kind == ast.Assign && field.Type != nil {
			class.Components = append(class.Components, field.Name)
		}
		if written != nil {
			b.isInField = true
			value := b.lower(written)
			b.isInField = false
			define(field, value)
			steps = append(steps, b.node(ir.Assign, definition, b.labelled(ir.Name, target, field.Name), value))
		}
	}
	return steps
}

// partialClass returns the class of this file that a method from outside its body belongs to.
func (b *builder) partialClass(at *ast.Node, name string) *ir.Class {
	for _, class := range b.module.Classes {
		if class.Name == name && class.Partial {
			return class
		}
	}
	class := b.newClass(at, name)
	class.Partial, class.Span.End = true, class.Span.Start
	return class
}

// anonymousClass lowers `new Base() { … }`. The base is still made, so that its constructor is seen.
func (b *builder) anonymousClass(node *ast.Node) *ir.Node {
	made, class := b.call(node), b.newClass(node, "")
	made.Class, class.Bases = class, []*ir.Node{made.At(0)}
	return b.node(ir.Sequence, node, b.defineClass(node, class, node.Child(ast.AsBody)), made)
}
