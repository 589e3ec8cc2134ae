package lower

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// closure lowers a function that is no member of a class, and defines its name if it has one.
func (b *builder) closure(node *ast.Node) *ir.Node {
	made := b.node(ir.Closure, node)
	made.Function = b.newFunction(node, nil)
	if name := node.Child(ast.AsName); name != nil && !node.Parent.Is(ast.Map) {
		if v := b.lookup(node, name.Text()); v != nil && v.Outer == nil {
			v.Fixed = true
			define(v, made)
		}
	}
	return made
}

// newFunction lowers a function, or a method of a class.
func (b *builder) newFunction(node *ast.Node, class *ir.Class) *ir.Function {
	body := node.Child(ast.AsBody)
	f := &ir.Function{
		Name: node.Child(ast.AsName).Text(), Span: b.spanOf(node), BodySpan: b.spanOf(body),
		Module: b.module, Parent: b.function, Class: class, Decorators: b.decorators(node),
		Result: b.typeOf(node.Child(ast.AsType)), Static: node.HasModifier("static"), Abstract: body == nil,
		Public: node.HasModifier("public"), Private: node.HasModifier("private"), Lexical: class == nil,
	}
	f.Constructor = class != nil && (f.Name == b.constructor ||
		strings.HasSuffix(node.Type(), "constructor_declaration"))
	f.Invoked = class != nil && f.Name != "" && f.Name == b.invoked
	for at := node.Parent; at.Is(ast.Pair, ast.Map); at = at.Parent {
		if at.Kind == ast.Pair {
			f.Keys = append(f.Keys, at.Name())
		}
	}
	if f.Name == "" && node.Parent.Is(ast.Pair) {
		f.Name = node.Name()
	}
	if b.body.Inner = append(b.body.Inner, f); f.IsTop() {
		b.module.Functions = append(b.module.Functions, f)
	}
	inner := &builder{
		file: b.file, function: f, outer: b, named: map[string]*ir.Variable{}, definesFields: f.Constructor,
	}
	b.builders[node] = inner
	defer delete(b.builders, node)
	if inner.isInWrapper = b.isInWrapper; f.IsTop() {
		inner.isInWrapper = f.Name == "" && mayWrapModule(node)
	}
	for parameter := range node.All(ast.AsParameter) {
		inner.parameter(parameter)
	}
	if b.signature != nil {
		b.signature(inner, f, node)
		inner.definesFields = f.Constructor
	}
	for position, parameter := range f.Parameters {
		parameter.Position = position
	}
	switch {
	case !b.code.Omits(body):
		inner.finishCode(inner.functionBody(body))
	case f.IsTop() && !inner.isInWrapper && !f.Constructor && !isInBlock(node):
		// Nothing in this body adds to what is known of the code around it, so it can wait.
		f.DeferCode(func() {
			b.later.Lock()
			defer b.later.Unlock()
			b.builders[node] = inner
			defer delete(b.builders, node)
			inner.lowerOmitted(body)
		})
	default:
		inner.lowerOmitted(body)
	}
	return f
}

// mayWrapModule is false for a function without a name that is a variable's value, a route's handler or a test.
func mayWrapModule(function *ast.Node) bool {
	around := function.Parent
	return !around.Is(ast.Define) && (!around.Argument(0).Is(ast.String) || around.Name() == "define")
}

// isInBlock reports whether a function stands in a statement of the top level, whose variables it may write to.
func isInBlock(node *ast.Node) bool {
	block := node.Enclosing(ast.Block)
	for block != nil && !block.Parent.Is(ast.Module, ast.If, ast.Loop, ast.Try, ast.Catch, ast.Arm, ast.With) {
		block = block.Enclosing(ast.Block)
	}
	return block != nil || node.Enclosing(ast.Switch, ast.Loop) != nil
}

// lowerOmitted parses and lowers a body that the outline left out.
func (b *builder) lowerOmitted(body *ast.Node) {
	outline := b.code
	code, err := outline.ParseOmitted(b.ctx, body)
	if b.body.Err = err; err == nil {
		b.code, body = code, code.Root
	}
	b.finishCode(b.functionBody(body))
	b.code = outline
}

func (b *builder) functionBody(body *ast.Node) *ir.Node {
	lowered := b.value(body)
	if body != nil && (b.lastValue || !body.Is(ast.Block) || body.Type() == "") {
		lowered = b.node(ir.Return, body, lowered)
	}
	if b.prologue == nil {
		return lowered
	}
	return b.node(ir.Sequence, body, append(b.prologue, lowered)...)
}

func (b *builder) decorators(node *ast.Node) (lowered []*ir.Node) {
	for decorator := range node.All(ast.AsDecorator) {
		lowered = append(lowered, b.value(decorator.Child(ast.AsValue)))
	}
	return lowered
}

func (b *builder) parameter(node *ast.Node) {
	target, written := node.Child(ast.AsTarget), node.Text()
	p := &ir.Parameter{
		Type: b.typeOf(node.Child(ast.AsType)), Decorators: b.decorators(node),
		Keywords: strings.HasPrefix(written, "**"),
	}
	p.ByReference = b.byReference != nil && b.byReference(node)
	p.Rest = !p.Keywords && (target.Is(ast.Spread) || node.HasModifier("...") ||
		node.Type() == "variadic_parameter" || node.Type() == "splat_parameter")
	for target.Is(ast.Spread, ast.Define, ast.Assign) {
		if target.Kind == ast.Spread {
			target = target.Child(ast.AsValue)
		} else {
			p.Default, target = b.lower(target.Child(ast.AsValue)), target.Child(ast.AsTarget)
		}
	}
	if fallback := node.Child(ast.AsValue); fallback != nil {
		p.Default = b.lower(fallback)
	}
	if p.Span = b.spanOf(target); target.Is(ast.Identifier) {
		p.Name, p.Variable = target.Text(), b.own(target.Text(), node)
	} else {
		p.Variable = b.newVariable("", node)
		for name := range target.Variables() {
			p.Parts = append(p.Parts, name.Text())
		}
		b.prologue = append(b.prologue, b.bind(node, target, b.load(target, p.Variable)))
	}
	p.Variable.Parameter, p.Variable.Type, p.Variable.Writes = p, p.Type, 1
	b.function.Parameters = append(b.function.Parameters, p)
	// A constructor's parameter with a modifier is a field too.
	if b.function.Constructor && p.Name != "" && node.Child(ast.AsModifier) != nil && !p.Rest && b.promotes {
		field := b.labelled(ir.Member, node, strings.TrimPrefix(p.Name, "$"), b.node(ir.Self, node))
		b.prologue = append(b.prologue, b.assign(node, field, b.load(target, p.Variable)))
	}
}

// implicitParameter makes a parameter that is not written among the others.
func (b *builder) implicitParameter(name string, at *ast.Node, declared *ir.Type) *ir.Parameter {
	p := &ir.Parameter{Name: name, Span: b.spanOf(at), Variable: b.own(name, at), Type: declared}
	p.Variable.Parameter, p.Variable.Type, p.Variable.Writes = p, declared, 1
	return p
}

// takeSelf makes the first parameter the name of the method's object.
func (b *builder) takeSelf() {
	if f := b.function; len(f.Parameters) > 0 {
		b.selfName, f.Lexical = f.Parameters[0].Name, false
		delete(b.named, b.selfName)
		f.Parameters = slices.Delete(f.Parameters, 0, 1)
	}
}
