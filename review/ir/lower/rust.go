package lower

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func rust() *dialect {
	return &dialect{
		self: []string{"self", "Self"}, lastValue: true, operators: map[string]string{"/": ir.Quotient},
		special: rustSpecial, signature: rustSignature, member: rustMember,
	}
}

func rustSpecial(b *builder, node *ast.Node) *ir.Node {
	switch {
	case node.Kind == ast.Call && strings.HasSuffix(node.Name(), "!"):
		return rustMacro(b, node)
	case node.Type() == "impl_item":
		class := b.newClass(node, syntax.TypeName(node.Child(ast.AsName)).Name())
		if name := node.Child(ast.AsName); name.Is(ast.Word) {
			class.Name = name.Text()
		}
		if class.Partial = true; node.Child(ast.AsType) != nil {
			class.Bases = []*ir.Node{b.value(syntax.TypeName(node.Child(ast.AsType)))}
		}
		return b.defineClass(node, class, node.Child(ast.AsBody))
	case node.Kind == ast.Define && node.Role == ast.AsCondition:
		return b.node(ir.Discard, node, b.assignment(node)) // `if let`
	case node.Kind == ast.Unary && node.Operator() == "&" && node.Child(ast.AsModifier) != nil:
		return b.node(ir.Address, node, b.value(node.Child(ast.AsValue)))
	case node.Kind != ast.Other:
		return nil
	}
	switch node.Type() {
	case "attribute_item", "inner_attribute_item", "macro_definition":
		return b.nothing(node)
	case "mod_item":
		return b.value(node.Child(ast.AsBody))
	case "shorthand_field_initializer":
		return b.pair(node, node.Text(), b.value(node.First))
	case "":
		return macroTokens(b, node)
	}
	return nil
}

func rustMacro(b *builder, node *ast.Node) *ir.Node {
	arguments := b.all(nil, node, ast.AsArgument)
	switch node.Name() {
	case "vec!":
		return b.node(ir.Collection, node, arguments...)
	case "panic!", "bail!", "unreachable!", "todo!", "unimplemented!":
		return b.node(ir.Throw, node)
	case "format!":
		// A template may name variables by itself, as in "{name}".
		for _, piece := range strings.Split(node.Argument(0).Text(), "{")[1:] {
			if name := piece[:max(0, strings.IndexAny(piece, ":}"))]; name != "" && b.lookup(node, name) != nil {
				arguments = append(arguments, b.pair(node, name, b.name(node, name)))
			}
		}
	}
	callee := b.labelled(ir.Name, node, ast.Dotted(node.Child(ast.AsCallee).Text()))
	return b.node(ir.Call, node, append([]*ir.Node{callee}, arguments...)...)
}

// macroTokens reads a chain of members and calls from a macro's argument, which the grammar leaves as tokens.
func macroTokens(b *builder, run *ast.Node) *ir.Node {
	var chain *ir.Node
	afterDot := false
	for token := range run.Children() {
		switch {
		case token.Kind == ast.Token:
		case afterDot && chain != nil:
			chain = b.labelled(ir.Member, run, token.Text(), chain)
		case token.Type() == "token_tree" && chain != nil:
			chain = b.node(ir.Call, run, append([]*ir.Node{chain}, b.each(parts(token))...)...)
		case chain == nil:
			chain = b.lower(token)
		default:
			chain = b.node(ir.Mix, run, chain, b.lower(token))
		}
		afterDot = token.Text() == "." || token.Text() == "::"
	}
	return chain
}

func rustSignature(b *builder, f *ir.Function, node *ast.Node) {
	f.Public = node.HasModifier("pub")
	f.Static = f.Class != nil
	if node.Child(ast.AsParameter).Child(ast.AsTarget).Type() == "self_parameter" {
		f.Static, f.Parameters, b.prologue = false, f.Parameters[1:], b.prologue[1:]
	}
	// Attributes stand before the item, not in it.
	var attributes []*ast.Node
	for sibling := range node.Parent.Children() {
		if sibling == node {
			break
		}
		if attributes = append(attributes, sibling); sibling.Type() != "attribute_item" {
			attributes = attributes[:0]
		}
	}
	for _, item := range attributes {
		attribute := item.ChildOfType("attribute")
		callee := b.labelled(ir.Name, attribute, ast.Dotted(part(attribute, 0).Text()))
		arguments := b.each(parts(attribute.ChildOfType("token_tree")))
		f.Decorators = append(f.Decorators, b.node(ir.Call, attribute, append([]*ir.Node{callee}, arguments...)...))
	}
}

func rustMember(b *builder, class *ir.Class, member *ast.Node) bool {
	if member.Type() == "field_declaration" {
		b.field(class, part(member, -2).Text(), member).Type = b.typeOf(part(member, -1))
	}
	return member.Kind == ast.Other
}
