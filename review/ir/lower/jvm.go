package lower

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func java() *dialect {
	return &dialect{
		self: []string{"this"}, super: []string{"super"}, implicitSelf: true,
		operators: map[string]string{"/": ir.Quotient}, special: javaSpecial,
	}
}

func javaSpecial(b *builder, node *ast.Node) *ir.Node {
	if node.Kind == ast.New && node.Child(ast.AsBody) != nil {
		return b.anonymousClass(node)
	}
	if node.Kind != ast.Other && node.Kind != ast.Call {
		return nil
	}
	switch node.Type() {
	case "package_declaration":
		b.module.Package = part(node, -1).Text()
		return b.nothing(node)
	case "method_reference":
		return b.labelled(ir.Member, node, part(node, -1).Text(), b.value(node.First))
	case "explicit_constructor_invocation":
		call := b.call(node)
		call.Operands[0] = b.labelled(ir.Member, node, ir.Constructor, call.At(0))
		return call
	case "enum_constant":
		return b.node(ir.Discard, node, b.each(slices.DeleteFunc(parts(node), func(argument *ast.Node) bool {
			return !argument.Is(ast.Binary, ast.Call, ast.New)
		}))...)
	}
	return nil
}

func kotlin() *dialect {
	return &dialect{
		self: []string{"this"}, super: []string{"super"}, implicitSelf: true, invoked: "invoke",
		operators: map[string]string{"/": ir.Quotient},
		special:   kotlinSpecial, signature: kotlinSignature, member: kotlinMember,
	}
}

func kotlinSpecial(b *builder, node *ast.Node) *ir.Node {
	switch {
	case node.Kind == ast.String:
		return kotlinString(b, node)
	case node.Kind == ast.Call && node.Child(ast.AsCallee).Is(ast.Call) && node.Argument(0).Is(ast.Function):
		// A lambda after the brackets is the last argument.
		call := b.lower(node.Child(ast.AsCallee))
		call.Operands, call.Span = b.all(call.Operands, node, ast.AsArgument), b.spanOf(node)
		return linkCallbacks(call)
	case node.Kind != ast.Other:
		return nil
	}
	switch node.Type() {
	case "package_header":
		b.module.Package = part(node, 0).Text()
		return b.nothing(node)
	case "in_expression":
		return b.operation(node, node.First.Next.Text(), b.value(part(node, 0)), b.value(part(node, 1)))
	case "user_type":
		return b.value(syntax.TypeName(node))
	}
	return nil
}

// kotlinString reads "$name", which the grammar leaves as text.
func kotlinString(b *builder, node *ast.Node) *ir.Node {
	if !strings.Contains(node.Text(), "$") {
		return nil
	}
	made, afterDollar := b.node(ir.Concat, node), false
	for piece := range node.Children() {
		rest := strings.TrimLeftFunc(piece.Text(), func(r rune) bool {
			return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
		})
		name := strings.TrimSuffix(piece.Text(), rest)
		switch {
		case piece.Text() == "$":
		case afterDollar && piece.Is(ast.Text) && name != "":
			made.Operands = append(made.Operands, b.name(piece, name), b.text(piece, rest))
		default:
			made.Operands = append(made.Operands, b.lower(piece))
		}
		afterDollar = piece.Text() == "$"
	}
	return made
}

func kotlinSignature(b *builder, f *ir.Function, node *ast.Node) {
	f.Public = f.Name != "" && f.IsTop() && !f.Private && !node.HasModifier("internal")
	f.Constructor = f.Class != nil && node.Type() == "secondary_constructor"
	if node.Type() == "lambda_literal" && len(f.Parameters) == 0 {
		f.Parameters = []*ir.Parameter{b.implicitParameter("it", node, nil)}
	}
	// In `fun String.shout(): Text` the first type is that of the receiver.
	name, receiver := node.Child(ast.AsName), node.ChildOfType("user_type")
	if name != nil && receiver != nil && receiver.End <= name.Start {
		f.Result = nil
		for written := range node.All(ast.AsType) {
			if written != receiver {
				f.Result = b.typeOf(written)
			}
		}
		f.Extended = b.implicitParameter(ir.ImplicitObject, receiver, b.typeOf(receiver))
		f.Parameters = append(f.Parameters, f.Extended)
	}
}

// kotlinMember puts the members of a companion object into its class.
func kotlinMember(b *builder, class *ir.Class, member *ast.Node) bool {
	if member.Type() != "companion_object" {
		return false
	}
	for _, inner := range parts(member.Child(ast.AsBody)) {
		b.classMember(class, inner)
	}
	return true
}
