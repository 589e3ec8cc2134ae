package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// builder lowers one function.
type builder struct {
	*file
	function *ir.Function
	outer    *builder
	body     ir.Code
	// named holds the variables of the function's own scope, and aliases those that stand for outer ones.
	named   map[string]*ir.Variable
	aliases map[*ir.Variable]*ir.Variable
	// selfName is the parameter that holds the method's object, if the language has one.
	selfName string
	// isInWrapper says that it is the top level, or within a function that may wrap a whole module.
	// What such code defines counts as the module's.
	isInWrapper bool
	// definesFields says that it is a constructor by its own declaration. A function that later turns out to have a
	// prototype does not count: its body may be lowered when others are already reading its class.
	definesFields bool
	// class is the class whose body is being lowered, if any.
	class *ir.Class
	// isInField says that the initial value of one of its fields is being lowered.
	isInField bool
	// breakOp is what a break statement means here.
	breakOp ir.Op
	// tested holds the names that the function treats as errors or flags, once that has been asked.
	tested map[string]bool
	// resultNames holds the names of the results, if the function gives them any.
	resultNames []string
	// prologue holds the statements that take the parameters apart.
	prologue []*ir.Node
}

func (b *builder) finishCode(body *ir.Node) {
	b.body.Body = body
	b.function.SetCode(b.body)
}

func (b *builder) newVariable(name string, at *ast.Node) *ir.Variable {
	b.body.Slots++
	return &ir.Variable{Name: name, Span: b.spanOf(at), Owner: b.function, Slot: b.body.Slots - 1}
}

// own returns the variable of a name in the function's own scope, and makes it if need be.
func (b *builder) own(name string, at *ast.Node) *ir.Variable {
	if b.named[name] == nil {
		b.named[name] = b.newVariable(name, at)
		b.named[name].Global = b.function.Parent == nil
	}
	return b.named[name]
}

// reach returns the variable by which this function sees one of its own or of a function around it.
func (b *builder) reach(v *ir.Variable) *ir.Variable {
	if v.Owner == b.function {
		return v
	}
	if alias := b.aliases[v]; alias != nil {
		return alias
	}
	alias := b.newVariable(v.Name, nil)
	if alias.Outer = v; !v.Global && b.outer != nil {
		alias.Outer = b.outer.reach(v)
		b.body.Captures = append(b.body.Captures, alias)
	}
	if b.aliases == nil {
		b.aliases = map[*ir.Variable]*ir.Variable{}
	}
	b.aliases[v] = alias
	return alias
}

// lookup returns the variable that a name means at some place, or nil if it is a member of a class or not defined.
func (b *builder) lookup(at *ast.Node, name string) *ir.Variable {
	binding := b.code.LookupName(at, name)
	switch {
	case binding == nil:
		return b.lookupUndeclared(name)
	case binding.Scope.Is(ast.Class):
		// A field's initial value has no object to take another field from, so it reads that one's definition.
		if b.isInField && b.class != nil {
			return b.class.Fields[name]
		}
		return nil
	}
	if owner := b.builders[binding.Scope]; owner != nil {
		return b.reach(owner.own(name, binding.Definition))
	}
	v := b.blockScoped[binding]
	if v == nil {
		owner := cmp.Or(b.builders[binding.Scope.Enclosing(ast.Function, ast.Module)], b)
		v = owner.newVariable(name, binding.Definition)
		b.blockScoped[binding] = v
	}
	return b.reach(v)
}

// lookupUndeclared finds what the tree has no binding for, such as a variable that a dialect has made.
func (b *builder) lookupUndeclared(name string) *ir.Variable {
	for scope := b; scope != nil && scope.function.Parent != nil; scope = scope.outer {
		if v := scope.named[name]; v != nil {
			return b.reach(v)
		}
	}
	for class := b.function.Receiver(); class != nil && b.implicitSelf; class = class.Outer {
		if class.Fields[name] != nil || class.Methods[name] != nil {
			return nil
		}
	}
	if v := b.module.Names[name]; v != nil {
		return b.reach(v)
	}
	return nil
}

func (b *builder) load(at *ast.Node, v *ir.Variable) *ir.Node {
	node := b.node(ir.Load, at)
	node.Variable = v
	return node
}

// name lowers an identifier.
func (b *builder) name(at *ast.Node, name string) *ir.Node {
	switch {
	case b.namesExtended(name):
		name = ir.ImplicitObject
	case slices.Contains(b.self, name), b.isSelf(name):
		return b.node(ir.Self, at)
	case slices.Contains(b.super, name):
		return b.node(ir.Super, at)
	}
	if v := b.lookup(at, name); v != nil {
		return b.load(at, v)
	}
	return b.labelled(ir.Name, at, ast.Dotted(name))
}

// namesExtended reports whether a name stands for the object of the extension function around it.
func (b *builder) namesExtended(name string) bool {
	label, isThis := strings.CutPrefix(name, ir.ImplicitObject)
	function := b.function
	for isThis && function.Name == "" && function.Parent != nil {
		function = function.Parent
	}
	return isThis && function.Extended != nil && (label == "" || label == "@"+function.Name)
}

func (b *builder) isSelf(name string) bool {
	for scope := b; scope != nil; scope = scope.outer {
		if scope.selfName != "" || scope.named[name] != nil {
			return scope.selfName == name
		}
	}
	return false
}

// temporary keeps a value for later use. It returns the assignment, and a maker of loads.
func (b *builder) temporary(at *ast.Node, value *ir.Node) (*ir.Node, func() *ir.Node) {
	v := b.newVariable("", at)
	return b.assign(at, b.load(at, v), value), func() *ir.Node { return b.load(at, v) }
}

// assign makes an assignment, and records it as a definition of the variable or field that it writes.
func (b *builder) assign(at *ast.Node, place, value *ir.Node) *ir.Node {
	switch {
	case place.Is(ir.Load):
		// What a function writes to the top level is unknown until its body is lowered, so it never counts.
		if v := place.Variable.Root(); v.Owner == b.function {
			define(v, value)
		} else if !v.Global {
			v.Writes++
		}
	case place.Is(ir.Member) && place.At(0).Is(ir.Self) && b.definesFields:
		b.defineField(b.function.Class, place.Text, at, value)
	case place.Is(ir.Name) && b.definesFields && b.function.Class.Fields[place.Text] != nil:
		b.defineField(b.function.Class, place.Text, at, value)
	}
	return b.node(ir.Assign, at, place, value)
}

func define(v *ir.Variable, value *ir.Node) {
	v.Writes, v.Values = v.Writes+1, append(v.Values, value)
}

// field returns a class's field, and makes it if need be.
func (b *builder) field(class *ir.Class, name string, at *ast.Node) *ir.Variable {
	if class.Fields[name] == nil {
		class.Fields[name] = &ir.Variable{Name: name, Span: b.spanOf(at), Owner: class.Owner, Slot: -1}
	}
	return class.Fields[name]
}

// defineField records what a method stores in a field. The value keeps the method, whose variables it reads.
func (b *builder) defineField(class *ir.Class, name string, at *ast.Node, value *ir.Node) {
	inMethod := b.node(ir.Sequence, at, value)
	inMethod.Function = b.function
	define(b.field(class, name, at), inMethod)
}
