package flow

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// guesser finds the project's function for a call of a method that neither the model nor the object's class has.
type guesser struct{ *frame }

func (g guesser) guess(c *call) {
	if c.Receiver != nil && !g.isTest && c.carriesInput() && !g.takeForExtension(c) {
		g.takeForOnlyMethod(c)
	}
}

// takeForExtension turns `text.shout(3)` into `shout(text, 3)`, and reports whether the project has such a function.
func (g guesser) takeForExtension(c *call) bool {
	if c.Static || c.node.Op != ir.Call {
		return false
	}
	entity := &value.Entity{}
	for _, function := range g.program.Extensions(g.function.Module.Language, c.method) {
		if g.mayBe(c.Receiver, function.Parameters[0].Type) {
			entity.Functions = append(entity.Functions, value.Closure{Function: function})
		}
	}
	if entity.Functions == nil {
		return false
	}
	name := &ir.Node{Op: ir.Name, Span: c.node.At(0).Span, Text: c.method}
	operands := slices.Concat([]*ir.Node{name, c.node.Receiver()}, c.node.Arguments())
	c.node, c.callee = &ir.Node{Op: ir.Call, Span: c.node.Span, Operands: operands}, value.Harmless.Copy()
	c.callee.Entity, c.Positional, c.Receiver = entity, slices.Insert(c.Positional, 0, c.Receiver), nil
	return true
}

// mayBe is false if a value is known to be of a class of the project that is not a type, nor inherits from it.
func (g guesser) mayBe(v *value.Value, declared *ir.Type) bool {
	for _, class := range v.Classes() {
		for owner := range g.program.Lineage(class) {
			isNamed := func(base *ir.Node) bool { return declared.Has(base.LastName()) }
			if declared.Has(owner.Name, "T", "Any", "object") || slices.ContainsFunc(owner.Bases, isNamed) {
				return true
			}
		}
	}
	return len(v.Classes()) == 0
}

// takeForOnlyMethod takes a call on an object of unknown class for one of the project's only method of that name.
func (g guesser) takeForOnlyMethod(c *call) {
	isOfUnknownClass := strings.HasPrefix(c.Receiver.Name, "~") && !c.Receiver.HoldsInput()
	if !isOfUnknownClass || !c.Any((*value.Value).IsPlainInput) || !model.IsParticular(c.method) {
		return
	}
	method := g.program.OnlyMethod(g.function.Module.Language, c.method)
	if method == nil || len(method.Parameters) < len(c.Positional) {
		return
	}
	self := c.Receiver.Copy()
	self.Link, self.Entity = nil, &value.Entity{Classes: []*ir.Class{method.Class}, Instance: true}
	c.callee = methodsOf(self, nil, []*ir.Function{method})
	for i, argument := range c.Positional {
		c.Positional[i] = argument.Changed(func(flow *value.Flow) { flow.Guessed = true })
	}
}
