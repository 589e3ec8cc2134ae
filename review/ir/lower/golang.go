package lower

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func golang() *dialect {
	return &dialect{operators: map[string]string{"/": ir.Quotient}, special: goSpecial, signature: goSignature}
}

func goSpecial(b *builder, node *ast.Node) *ir.Node {
	switch node.Kind {
	case ast.Function:
		receiver := syntax.TypeName(node.Child(ast.AsReceiver).Child(ast.AsType))
		if receiver == nil {
			return nil
		}
		class := b.partialClass(node, receiver.Name())
		addMethod(class, b.newFunction(node, class))
		return b.nothing(node)
	case ast.Class:
		return goType(b, node)
	case ast.Unary:
		if node.Operator() == "&" && !node.Child(ast.AsValue).Is(ast.Map) {
			return b.node(ir.Address, node, b.value(node.Child(ast.AsValue)))
		}
	case ast.Call:
		if node.Child(ast.AsCallee).Text() == "new" {
			made := b.node(ir.Collection, node)
			made.Type = b.typeOf(node.Child(ast.AsArgument))
			return made
		}
	case ast.Cast:
		// The grammar takes `load[T](path)` for a conversion.
		if generic := node.Child(ast.AsType); generic.Type() == "generic_type" && node.First == generic {
			return b.node(ir.Call, node, b.value(generic.First), b.value(node.Child(ast.AsValue)))
		}
	case ast.Pair:
		// The key of a map's entry is an expression, though it looks like the name of a field.
		if key := node.Child(ast.AsKey); key.Is(ast.Word) && node.Parent.Child(ast.AsType).Type() == "map_type" {
			return b.node(ir.Pair, node, b.name(key, key.Text()), b.value(node.Child(ast.AsValue)))
		}
	case ast.Return:
		if node.First == nil {
			return b.node(ir.Return, node, namedResults(b, node))
		}
	case ast.Other:
		return goOther(b, node)
	}
	return nil
}

func goOther(b *builder, node *ast.Node) *ir.Node {
	switch node.Type() {
	case "slice_expression":
		return b.node(ir.Slice, node, b.value(node.First))
	case "package_clause":
		b.module.Package = part(node, 0).Text()
		return b.nothing(node)
	case "send_statement":
		channel := b.node(ir.Index, node, b.value(part(node, 0)), nil)
		return b.node(ir.Assign, node, channel, b.value(part(node, 1)))
	}
	return nil
}

// namedResults returns what a bare return statement does, or nil.
func namedResults(b *builder, node *ast.Node) *ir.Node {
	var results []*ir.Node
	for _, name := range b.resultNames {
		results = append(results, b.name(node, name))
	}
	switch len(results) {
	case 0:
		return nil
	case 1:
		return results[0]
	}
	return b.labelled(ir.Collection, node, "tuple", results...)
}

func goType(b *builder, node *ast.Node) *ir.Node {
	class, body := b.newClass(node, node.Name()), node.Child(ast.AsBody)
	class.Interface = body.Type() == "interface_type"
	class.Converts = !class.Interface && body.Type() != "struct_type"
	fields := body.ChildOfType("field_declaration_list")
	for field := range fields.Children() {
		if embedded := syntax.TypeName(field.Child(ast.AsType)); field.Child(ast.AsTarget) == nil && embedded != nil {
			class.Bases = append(class.Bases, b.lower(embedded))
		}
	}
	for _, element := range parts(body) {
		switch element.Type() {
		case "method_elem":
			method := &ir.Function{Name: element.First.Text(), Module: b.module, Parent: b.function, Class: class}
			method.Abstract = true
			addMethod(class, method)
		case "type_elem":
			class.Bases = append(class.Bases, b.value(syntax.TypeName(element)))
		}
	}
	return b.defineClass(node, class, fields)
}

func goSignature(b *builder, f *ir.Function, node *ast.Node) {
	if receiver := node.Child(ast.AsReceiver); receiver != nil {
		b.selfName = receiver.Name()
	}
	f.Public = f.IsTop() && ast.IsCapitalised(f.Name)
	// In `a, b string` only the last name has the type.
	for i, parameter := range slices.Backward(f.Parameters) {
		if parameter.Type == nil && i+1 < len(f.Parameters) {
			parameter.Type = f.Parameters[i+1].Type
			parameter.Variable.Type = parameter.Type
		}
	}
	for result := range node.All(ast.AsType) {
		f.Fails = result.Text() == "error" || result.Child(ast.AsType).Text() == "error"
		for name := range result.All(ast.AsTarget) {
			b.resultNames = append(b.resultNames, name.Text())
			b.own(name.Text(), name)
		}
	}
}
