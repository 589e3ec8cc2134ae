package lower

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	js "github.com/vetdiff/vetdiff/review/syntax/javascript"
)

func javascript() *dialect {
	return &dialect{
		self: []string{"this"}, super: []string{"super"}, constructor: "constructor",
		importsMembers: true, promotes: true,
		special: javascriptSpecial, signature: javascriptSignature, finish: markExported,
	}
}

func javascriptSpecial(b *builder, node *ast.Node) *ir.Node {
	switch node.Kind {
	case ast.Call:
		return javascriptCall(b, node)
	case ast.New:
		return promise(b, node)
	case ast.Map:
		return javascriptObject(b, node)
	case ast.Binary:
		return typeTest(b, node)
	case ast.Assign:
		return recordMember(b, b.assignment(node))
	case ast.Export:
		return javascriptExport(b, node)
	case ast.Import:
		javascriptReexport(b, node)
	case ast.Other:
		return javascriptOther(b, node)
	}
	return nil
}

func javascriptCall(b *builder, node *ast.Node) *ir.Node {
	callee := node.Child(ast.AsCallee)
	// A tag gets the parts of its template one by one, so it decides what becomes of them.
	if template := node.Argument(0); template.Type() == "template_string" && template.Start == callee.End {
		if callee.Text() == "String.raw" || callee.Name() == "dedent" {
			return b.lower(template)
		}
		return b.node(ir.Discard, node, b.lower(callee), b.lower(template))
	}
	if callee.Text() == "super" {
		constructor := b.labelled(ir.Member, callee, ir.Constructor, b.node(ir.Super, callee))
		return b.node(ir.Call, node, b.all([]*ir.Node{constructor}, node, ast.AsArgument)...)
	}
	if target := node.Argument(0); callee.Name() == "apply" && node.Argument(1) != nil && node.Argument(2) == nil &&
		callee.Is(ast.Member) && (target.Is(ast.Null) || target.Text() == "this" || target.Text() == "undefined") {
		return b.node(ir.Call, node, b.value(node.Receiver()), b.node(ir.Spread, node, b.value(node.Argument(1))))
	}
	return cmp.Or(settlement(b, node), b.loaded(node))
}

// javascriptObject gives shorthand properties and methods their keys.
func javascriptObject(b *builder, node *ast.Node) *ir.Node {
	made := b.node(ir.Collection, node)
	for element := range node.All(ast.AsElement) {
		lowered := b.lower(element)
		if !lowered.Is(ir.Pair, ir.Spread) {
			lowered = b.pair(element, element.Name(), lowered)
		}
		made.Operands = append(made.Operands, lowered)
	}
	return made
}

// typeTest lowers `typeof a === "string"`. It returns nil for any other comparison.
func typeTest(b *builder, node *ast.Node) *ir.Node {
	left := node.Child(ast.AsLeft)
	if name, _ := node.Child(ast.AsRight).StringValue(); left.Operator() != "typeof" || name != "string" {
		return nil
	}
	test := b.node(ir.IsText, node, b.value(left.Child(ast.AsValue)))
	if strings.HasPrefix(node.Operator(), "!") {
		return b.node(ir.Not, node, test)
	}
	return test
}

func javascriptOther(b *builder, node *ast.Node) *ir.Node {
	switch node.Type() {
	case "interface_declaration", "enum_declaration":
		class := b.newClass(node, part(node, 0).Text())
		class.Interface, class.Enumeration = node.Type()[0] == 'i', node.Type()[0] == 'e'
		for _, base := range parts(node.ChildOfType("extends_type_clause")) {
			class.Bases = append(class.Bases, b.value(syntax.TypeName(base)))
		}
		for _, member := range parts(node.ChildOfType("interface_body")) {
			if name := part(member, 0).Text(); member.Type() == "property_signature" {
				b.field(class, name, member).Type = b.typeOf(part(member, 1))
			}
		}
		return b.defineClass(node, class, nil)
	case "type_alias_declaration", "ambient_declaration", "function_signature":
		return b.nothing(node)
	case "sequence_expression":
		return b.sequence(node)
	}
	return nil
}

func javascriptSignature(_ *builder, f *ir.Function, node *ast.Node) {
	f.Lexical = f.Class == nil && node.Type() == "arrow_function"
	if name := node.Child(ast.AsName); f.Class != nil && name != nil {
		f.Getter = strings.HasSuffix(node.Source.Text[node.Start:name.Start], "get ")
	}
	f.Private = f.Private || strings.HasPrefix(f.Name, "#")
	f.Public = f.Class != nil && !f.Private && !strings.HasPrefix(f.Name, "_")
}

func (b *builder) export(name string, value *ir.Node) {
	if b.module.Exports[name] == nil {
		b.module.Exports[name] = &ir.Variable{Name: name, Span: value.Span, Owner: b.function, Slot: -1, Global: true}
	}
	define(b.module.Exports[name], value)
}

func javascriptExport(b *builder, node *ast.Node) *ir.Node {
	lowered := b.group(node, ast.AsValue)
	if node.HasModifier("default") {
		b.export(ir.DefaultExport, lowered)
		return lowered
	}
	for _, specifier := range parts(node.ChildOfType("export_clause")) {
		b.export(part(specifier, -1).Text(), b.name(node, part(specifier, 0).Text()))
	}
	declared := node.Child(ast.AsValue)
	if name := declared.Child(ast.AsName); name != nil {
		b.export(name.Text(), b.name(node, name.Text()))
	}
	for definition := range declared.All(ast.NoRole) {
		for name := range definition.Child(ast.AsTarget).Variables() {
			b.export(name.Text(), b.lower(name))
		}
	}
	return lowered
}

func javascriptReexport(b *builder, node *ast.Node) {
	for _, imported := range b.code.ImportsOf(node) {
		module := js.Module(imported.Module)
		switch {
		case !imported.Reexport:
		case imported.Wildcard:
			b.module.Reexports = append(b.module.Reexports, module)
		case imported.Alias != "":
			b.export(imported.Alias, b.imported(node, module, module, ""))
		default:
			for _, name := range imported.Names {
				b.export(cmp.Or(name.Alias, name.Name), b.imported(node, module+"."+name.Name, module, name.Name))
			}
		}
	}
}

// recordMember notes what the top level, or a wrapper around it, assigns to exports, prototypes and objects.
func recordMember(b *builder, assignment *ir.Node) *ir.Node {
	place, value := assignment.At(0), assignment.At(1)
	if !assignment.Is(ir.Assign) || !place.Is(ir.Member) || !b.isInWrapper {
		return assignment
	}
	for value.Is(ir.Assign) {
		value = value.At(1)
	}
	switch object := place.At(0); {
	case place.Text == "exports" && object.LastName() == "module":
		b.export(ir.WholeModule, value)
	case object.LastName() == "exports":
		b.export(place.Text, value)
	case object.LastName() == "prototype" && object.At(0).Is(ir.Load) && value.Is(ir.Closure):
		addToPrototype(b, object.At(0).Variable.Value(), value.Function)
	case object.Is(ir.Load):
		owner := object.Variable.Root()
		if owner.Members == nil {
			owner.Members = map[string]*ir.Variable{}
		}
		owner.Members[place.Text] = &ir.Variable{Name: place.Text, Span: assignment.Span, Owner: b.function, Slot: -1}
		define(owner.Members[place.Text], value)
	}
	return assignment
}

// addToPrototype makes a class of a function that has methods on its prototype.
func addToPrototype(b *builder, constructor *ir.Node, method *ir.Function) {
	if !constructor.Is(ir.Closure) {
		return
	}
	maker := constructor.Function
	if maker.Class == nil {
		maker.Class, maker.Constructor = b.newClass(nil, maker.Name), true
		addMethod(maker.Class, maker)
	}
	method.Class, method.Public = maker.Class, !strings.HasPrefix(method.Name, "_")
	addMethod(maker.Class, method)
}

// markExported makes public the functions that the file exports, alone or in an object.
func markExported(f *file) {
	seen := map[*ir.Variable]bool{}
	var mark func(value *ir.Node)
	mark = func(value *ir.Node) {
		switch {
		case value.Is(ir.Closure):
			value.Function.Public = true
		case value.Is(ir.Load) && !seen[value.Variable.Root()]:
			seen[value.Variable.Root()] = true
			mark(value.Variable.Value())
			for _, member := range value.Variable.Root().Members {
				mark(member.Value())
			}
		case value.Is(ir.Collection, ir.Pair, ir.Cast, ir.Assign):
			for _, operand := range value.Operands {
				mark(operand)
			}
		}
	}
	for _, exported := range f.module.Exports {
		for _, value := range exported.Values {
			mark(value)
		}
	}
}
