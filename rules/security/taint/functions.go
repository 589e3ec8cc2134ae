package taint

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

func (f *frame) makeFunction(node *ast.Node) *value {
	made := &entity{unit: f.unit, node: node, outer: f}
	if f.isEntry() {
		root := f
		for root.caller != nil {
			root = root.caller
		}
		root.inner = append(root.inner, made)
	}
	f.decorate(node)
	return &value{text: catalog.Hole, name: "~" + node.Name(), entity: made}
}

func (f *frame) decorate(definition *ast.Node) {
	for decorator := range definition.All(ast.AsDecorator) {
		if written := decorator.Child(ast.AsValue); written.Is(ast.Call) {
			f.eval(written)
			continue
		}
		rows := f.rowsFor(f.code.Resolve(decorator.Child(ast.AsValue)).Path + "()")
		f.inspect(decorator, f.holding(rows, decorator, arguments{}), arguments{})
	}
}

func (f *frame) makeClass(node *ast.Node) *value {
	f.decorate(node)
	// Methods see the variables around the class, but a field is read through its object.
	body := f.newFrame(&entity{unit: f.unit, node: node, outer: f}, nil, nil)
	if f.caller == nil {
		body.eval(node.Child(ast.AsBody))
	}
	for _, method := range body.inner {
		method.outer = f
		f.inner = append(f.inner, method)
	}
	return &value{text: catalog.Hole, name: "~" + node.Name(), entity: &entity{unit: f.unit, node: node}}
}

// run binds the parameters and evaluates the body. Without arguments, the caller is not known.
func (f *frame) run(self *value, given *arguments) {
	body := f.function
	if body.Kind == ast.Function {
		f.bindParameters(self, given)
		body = body.Child(ast.AsBody)
	}
	last := f.eval(body)
	if body.Is(ast.Block, ast.Module) && f.family != syntax.Ruby && f.family != syntax.Rust {
		last = null
	}
	f.leave(f.function, last)
	// What is made here and run later sees the variables as they were left.
	f.state = f.state.joined(f.exit)
	f.state.reached = true
}

func isConstructor(function *ast.Node) bool {
	name := function.Name()
	return function.Is(ast.Function) && (name == "__init__" || name == "constructor" || name == "__construct" || function.Type() == "constructor_declaration")
}

func constructorOf(class *entity) *ast.Node {
	if class.node.Is(ast.Function) {
		return class.node
	}
	for _, name := range []string{"__init__", "constructor", "__construct", class.node.Name()} {
		if binding := class.unit.code.Declared(class.node, name); binding != nil && isConstructor(binding.Definition) {
			return binding.Definition
		}
	}
	return nil
}

// callProject calls a function or a class of the project. It returns nil if the call is not followed.
func (f *frame) callProject(c *call) *value {
	target := c.callee.entity
	switch {
	case c.callee.isEnumeration():
		return harmless
	case !target.instance && (target.node.Is(ast.Class) || target.node.Is(ast.Function) && c.node.Is(ast.New)):
		return f.construct(c)
	case !target.node.Is(ast.Function):
		return nil
	case target.unit.family == syntax.Java && target.node.Child(ast.AsBody) == nil && c.carryInput():
		f.inspect(c.node, f.mapperSinks(target), c.arguments)
	}
	result, callee := f.invoke(overload(target, len(c.positional)), c.node, c.arguments)
	if callee != nil {
		f.writeBack(c, callee)
	}
	if result != nil && result.name == "" && result.constant == notConstant {
		result = result.named(c.path)
	}
	return result
}

// overload picks among functions of one name by the number of arguments.
func overload(function *entity, count int) *entity {
	if named := function.unit.code.Declared(function.node.Enclosing(ast.Class), function.node.Name()); function.unit.family != syntax.Java || named == nil || named.Writes < 2 {
		return function
	}
	for sibling := range function.node.Parent.Children() {
		if sibling.Is(ast.Function) && sibling.Name() == function.node.Name() && len(slices.Collect(sibling.All(ast.AsParameter))) == count {
			chosen := *function
			chosen.node = sibling
			return &chosen
		}
	}
	return function
}

func (f *frame) construct(c *call) *value {
	class := c.callee.entity
	object := listOf().named(c.path)
	object.entity = &entity{unit: class.unit, node: class.node, instance: true}
	if constructor := constructorOf(class); constructor != nil {
		_, callee := f.invoke(overload(&entity{unit: class.unit, node: constructor, outer: class.outer, self: object}, len(c.positional)), c.node, c.arguments)
		if callee != nil && callee.get(callee.self) != nil {
			return callee.get(callee.self)
		}
	}
	// A record or a data class keeps its arguments.
	object = object.holding(newParts(nil, c.keywords, nil))
	object.origin = arguments{positional: c.positional}.origin().changed(func(fl *flow) { fl.opaque = true })
	return object
}
