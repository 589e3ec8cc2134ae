package flow

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// extender calls extension functions, which are written like methods of a class that lacks them.
type extender struct{ *frame }

// resolve turns `text.shout(3)` into a call of the project's function shout, and reports whether there is one.
func (e extender) resolve(c *call) bool {
	if c.Static || c.node.Op != ir.Call {
		return false
	}
	entity := &value.Entity{}
	for _, function := range e.program.Extensions(e.function.Module.Language, c.method) {
		if e.isExtendedBy(c.Receiver, function) {
			entity.Functions = append(entity.Functions, value.Closure{Function: function})
		}
	}
	if entity.Functions == nil {
		return false
	}
	operands := append([]*ir.Node{{Op: ir.Name, Span: c.node.At(0).Span, Text: c.method}}, c.node.Arguments()...)
	if entity.Functions[0].Function.Extended.Name == ir.ImplicitObject {
		c.Keywords = append(c.Keywords, value.Field{Key: ir.ImplicitObject, Value: c.Receiver})
	} else {
		operands = slices.Insert(operands, 1, c.node.Receiver())
		c.Positional = slices.Insert(c.Positional, 0, c.Receiver)
	}
	c.node, c.Receiver = &ir.Node{Op: ir.Call, Span: c.node.Span, Operands: operands}, nil
	c.callee = &value.Value{Text: model.Hole, Entity: entity}
	return true
}

// isExtendedBy reports whether a value is known to be of the type that a function extends. Without that, a library's
// method would be taken for any extension of its name.
func (e extender) isExtendedBy(v *value.Value, function *ir.Function) bool {
	declared := function.Extended.Type
	if declared == nil || declared.Name == nil {
		return false
	}
	name := declared.Name.LastName()
	for _, class := range v.Classes() {
		for owner := range e.program.Lineage(class) {
			if owner.Name == name || owner.NamesBase(name) {
				return true
			}
		}
	}
	if model.IsTextType(declared) {
		return v.Entity == nil && v.Parts == nil && (v.HasInput() || v.Constant == value.AText)
	}
	instance := newFrame(e.Solver, function.Parent).typer().typed(value.Unknown, declared)
	return instance.Name != "" && instance.Name == v.Name || strings.HasSuffix("."+v.Name, "."+name+"()")
}

// passObject gives an extension that is called by its bare name the object of the function that calls it.
func (e extender) passObject(c *call, callee *ir.Function) {
	if callee.Extended == nil || callee.Extended.Name != ir.ImplicitObject || c.Keyword(ir.ImplicitObject) != nil {
		return
	}
	object := value.Unknown
	if own := e.function.Extended; own != nil {
		object = e.load(own.Variable)
	} else if e.function.Receiver() != nil {
		object = e.self()
	}
	c.Keywords = append(slices.Clip(c.Keywords), value.Field{Key: ir.ImplicitObject, Value: object})
}

// implicitMember spells out a bare name in an extension function as a member of its object, if that carries input and
// nothing else has the name. Otherwise it returns nil.
func (e extender) implicitMember(name *ir.Node) *ir.Node {
	own := e.function.Extended
	if own == nil || own.Name != ir.ImplicitObject || !name.Is(ir.Name) || ast.IsCapitalised(name.Text) ||
		!e.load(own.Variable).CarriesInput() || e.program.Free(e.function.Module, name.Text).Exists() {
		return nil
	}
	// A row for the function that is none for a method of that name shows a library's function.
	if len(e.rowsFor(name.Text+"()")) > len(e.rowsFor("?."+name.Text+"()")) {
		return nil
	}
	for class := e.function.Receiver(); class != nil; class = class.Outer {
		if field, methods := e.program.Declared(class, name.Text); field != nil || methods != nil {
			return nil
		}
	}
	object := &ir.Node{Op: ir.Load, Span: name.Span, Variable: own.Variable}
	return &ir.Node{Op: ir.Member, Span: name.Span, Text: name.Text, Operands: []*ir.Node{object}}
}
