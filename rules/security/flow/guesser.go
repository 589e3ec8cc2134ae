package flow

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// guesser finds the project's function for a call of a method that neither the model nor the object's class has.
type guesser struct{ *frame }

func (g guesser) guess(c *call) {
	if g.isTest || !c.carriesInput() {
		return
	}
	if starter(g).start(c); c.Receiver != nil && !extender(g).resolve(c) {
		g.takeForOnlyMethod(c)
	}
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
