package lower

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func php() *dialect {
	return &dialect{
		self: []string{"$this", "self", "static"}, super: []string{"parent"}, constructor: "__construct",
		invoked: "__invoke", promotes: true,
		operators: map[string]string{"+": ir.Sum}, special: phpSpecial, signature: phpSignature, member: phpMember,
		byReference: func(parameter *ast.Node) bool {
			beforeName, _, _ := strings.Cut(parameter.Text(), "$")
			return strings.HasSuffix(strings.TrimSpace(beforeName), "&")
		},
	}
}

func phpSpecial(b *builder, node *ast.Node) *ir.Node {
	switch {
	case node.Type() == "namespace_definition":
		b.module.Package = ast.Dotted(node.ChildOfType("namespace_name").Text())
		return b.value(node.ChildOfType("compound_statement"))
	case node.Kind == ast.Member && strings.HasPrefix(node.Name(), "$"):
		object := b.value(node.Child(ast.AsObject))
		if node.Type() == "scoped_property_access_expression" {
			return b.labelled(ir.Member, node, node.Name()[1:], object)
		}
		return b.node(ir.Index, node, object, b.name(node, node.Name()))
	case node.Kind == ast.Index && node.Parent.Is(ast.String) && node.Child(ast.AsKey).Type() == "name":
		key := node.Child(ast.AsKey) // "$a[b]" needs no quotes around b
		return b.node(ir.Index, node, b.value(node.Child(ast.AsObject)), b.text(key, key.Text()))
	case node.Kind == ast.Call && node.Name() == "__construct":
		call := b.call(node)
		call.At(0).Text = ir.Constructor
		return call
	case node.Kind == ast.Call && node.Name() == "call_user_func":
		if callee := callable(b, node.Argument(0)); callee != nil {
			return b.node(ir.Call, node, append([]*ir.Node{callee}, b.all(nil, node, ast.AsArgument)[1:]...)...)
		}
	case node.Kind == ast.Call && b.function.Parent == nil:
		recordInclude(b, node)
	}
	return nil
}

// callable lowers a function that is named by a string, or by a list of an object and a string. It may return nil.
func callable(b *builder, written *ast.Node) *ir.Node {
	if name, isConstant := written.StringValue(); isConstant && name != "" && !strings.Contains(name, ":") {
		return b.name(written, name)
	}
	if name, isConstant := part(written, 1).StringValue(); isConstant && len(parts(written)) == 2 &&
		written.Is(ast.List, ast.Map) && part(written, 0).Is(ast.Identifier) {
		return b.labelled(ir.Member, written, name, b.value(part(written, 0)))
	}
	return nil
}

// recordInclude notes a file whose names an include statement brings into scope.
func recordInclude(b *builder, call *ast.Node) {
	if !strings.HasPrefix(call.Type(), "require") && !strings.HasPrefix(call.Type(), "include") {
		return
	}
	if name, constant := cmp.Or(call.Argument(0).Child(ast.AsRight), call.Argument(0)).StringValue(); constant {
		b.module.Wildcards = append(b.module.Wildcards, name)
	}
}

func phpSignature(_ *builder, f *ir.Function, node *ast.Node) {
	f.Public = f.Name != "" && !f.Private && !node.HasModifier("protected")
}

// phpMember makes a trait one of the bases of the class that uses it.
func phpMember(b *builder, class *ir.Class, member *ast.Node) bool {
	if member.Type() != "use_declaration" {
		return false
	}
	for _, trait := range parts(member) {
		if trait.Is(ast.Identifier) {
			class.Bases = append(class.Bases, b.lower(trait))
		}
	}
	return true
}
