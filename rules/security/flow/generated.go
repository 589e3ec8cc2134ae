package flow

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// generated answers the calls of the builders, getters and setters that an annotation gives a class of the project.
type generated struct{ *frame }

// result returns nil for any other call, and for one that has nothing to do with input.
func (g generated) result(c *call) *value.Value {
	if c.Receiver == nil || len(c.Positional) > 1 || c.callee.Entity != nil || !c.carriesInput() {
		return nil
	}
	if class := g.builtBy(c.node); class != nil {
		object := c.Receiver
		if !slices.Contains(object.Classes(), class) || !object.Entity.Instance {
			object = newObject(c, class)
		}
		if len(c.Positional) == 0 {
			return object
		}
		return object.WithField(c.method, c.At(0))
	}
	if !slices.ContainsFunc(c.Receiver.Classes(), model.HasAccessors) || !c.Receiver.Entity.Instance {
		return nil
	}
	if name, isSetter := strings.CutPrefix(c.method, "set"); isSetter && name != "" && len(c.Positional) == 1 {
		changed := c.Receiver.WithField(fieldOfGetter("get"+name), c.At(0))
		g.writer().store(c.node.Receiver(), changed)
		return changed
	}
	if field := fieldOfGetter(c.method); field != c.method && len(c.Positional) == 0 && !c.Receiver.HasInput() {
		return g.selector().member(c.Receiver, field, c.node.At(0))
	}
	return nil
}

// builtBy returns the class that a chain of calls such as `Job.builder().name(text)` builds, or nil.
func (g generated) builtBy(call *ir.Node) *ir.Class {
	start := call.Receiver()
	for start.Is(ir.Call) && start.LastName() != "builder" && start.LastName() != "build" {
		start = start.Receiver()
	}
	if !start.Is(ir.Call) || start.LastName() != "builder" || start.Receiver() == nil {
		return nil
	}
	named := g.program.Resolve(g.function.Module, start.Receiver()).Variable.Value()
	if !named.Is(ir.ClassValue) || !model.HasBuilder(named.Class) {
		return nil
	}
	return named.Class
}
