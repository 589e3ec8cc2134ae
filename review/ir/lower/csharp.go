package lower

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func csharp() *dialect {
	return &dialect{
		implicitSelf: true, operators: map[string]string{"/": ir.Quotient},
		special: csharpSpecial, signature: csharpSignature,
		byReference: func(parameter *ast.Node) bool {
			modifier := parameter.ChildOfType("modifier").Text()
			return modifier == "out" || modifier == "ref"
		},
	}
}

func csharpSignature(_ *builder, f *ir.Function, node *ast.Node) {
	for modifier := range node.Child(ast.AsParameter).Children() {
		if modifier.Text() == "this" {
			f.Extended = f.Parameters[0]
		}
	}
}

func csharpSpecial(b *builder, node *ast.Node) *ir.Node {
	switch {
	case node.Kind == ast.Token && node.Text() == "this":
		return b.node(ir.Self, node)
	case node.Kind == ast.Token && node.Text() == "base":
		return b.node(ir.Super, node)
	case node.Kind == ast.New && node.Child(ast.AsBody) != nil:
		return initialised(b, node, b.call(node), node.Child(ast.AsBody))
	case node.Kind != ast.Other:
		return nil
	}
	switch node.Type() {
	case "namespace_declaration", "file_scoped_namespace_declaration":
		b.module.Package = part(node, 0).Text()
		return b.node(ir.Sequence, node, b.each(parts(node)[min(1, len(parts(node))):])...)
	case "implicit_object_creation_expression":
		return implicitNew(b, node)
	case "switch_expression":
		return csharpSwitch(b, node)
	case "declaration_expression":
		name := part(node, -1)
		return b.node(ir.Address, node, b.load(name, b.own(name.Text(), name)))
	case "element_binding_expression", "collection_expression":
		return b.node(ir.Collection, node, b.each(parts(node))...)
	case "is_pattern_expression", "is_expression":
		return b.node(ir.Discard, node, b.value(part(node, 0)))
	}
	return nil
}

// initialised lowers `new A { B = c }` as the making of an object and assignments to it.
func initialised(b *builder, node *ast.Node, made *ir.Node, initialiser *ast.Node) *ir.Node {
	keep, object := b.temporary(node, made)
	steps := []*ir.Node{keep}
	for element := range initialiser.All(ast.AsElement) {
		place, value := b.node(ir.Index, element, object(), nil), element
		if element.Is(ast.Assign) && element.Child(ast.AsTarget).Is(ast.Identifier) {
			place, value = b.labelled(ir.Member, element, element.Name(), object()), element.Child(ast.AsValue)
		}
		steps = append(steps, b.node(ir.Assign, element, place, b.value(value)))
	}
	return b.node(ir.Sequence, node, append(steps, object())...)
}

// implicitNew lowers `A a = new(b)`, whose class is that of the variable.
func implicitNew(b *builder, node *ast.Node) *ir.Node {
	made := b.node(ir.New, node, b.node(ir.Discard, node))
	if declared := b.declaredType(node.Parent); declared != nil && declared.Name != nil {
		made.Operands[0] = declared.Name
	}
	for _, argument := range parts(node) {
		if argument.Type() == "initializer_expression" {
			return initialised(b, node, made, argument)
		}
		made.Operands = append(made.Operands, b.lower(argument))
	}
	return made
}

func csharpSwitch(b *builder, node *ast.Node) *ir.Node {
	keep, subject := b.temporary(node, b.value(part(node, 0)))
	var arms []arm
	for written := range node.Children() {
		if written.Type() != "switch_expression_arm" {
			continue
		}
		each := arm{at: written, body: b.value(part(written, -1))}
		if label := part(written, 0); label.Is(ast.String, ast.Number) {
			each.test = b.labelled(ir.Binary, label, "==", subject(), b.lower(label))
		} else if label.Type() != "discard" {
			each.test = b.node(ir.Discard, label)
		}
		arms = append(arms, each)
	}
	return b.arms(node, []*ir.Node{keep}, arms)
}
