package flow

import (
	"cmp"
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// invoker calls the project's own functions, by applying their summaries.
type invoker struct{ *frame }

// project calls a function or a class of the project. It returns nil if there is no body to read.
func (n invoker) project(c *call) *value.Value {
	if classes := c.callee.Classes(); len(classes) > 0 && !c.callee.Entity.Instance {
		n.inspector().filled(c, classes[0])
		return n.construct(c, classes)
	}
	if len(c.callee.Classes()) > 0 && len(c.callee.Functions()) == 0 && c.carriesInput() {
		if invoked, _ := n.names.member(c.callee, ir.Invocation, true); invoked != nil {
			c.callee = invoked
		}
	}
	// A function that is picked from a large table counts as a method with as many implementations.
	if len(c.callee.Functions()) > program.MaxOverrides && c.callee.Functions()[0].Function.Class == nil {
		if c.carriesInput() {
			path := n.function.Module.Path
			n.program.Cutoffs.AddPlace(program.ManyImplementations, path, "a table of functions in "+path)
		}
		return nil
	}
	targets := n.targets(c)
	if len(targets) == 0 {
		return nil
	}
	if extender(n).passObject(c, targets[0].Function); c.node.Op == ir.New {
		// A plain function is used as a constructor.
		return n.constructBy(c, targets[0], newObject(c, targets[0].Function.Class))
	}
	if !n.isWorthFollowing(c, targets) {
		n.library().callBack(c, nil)
		return n.typer().declaredResult(n.caller().deferred(c), targets[0].Function)
	}
	found := len(n.summary.Findings) + len(n.summary.Reaches)
	var result, last *value.Value
	for _, target := range targets {
		last = n.invoke(target, c.node, &c.Arguments, len(targets) == 1)
		result = value.Join(result, last)
	}
	// Text that is plainly a query or a command is one, even if the wrapper's way to the library cannot be seen.
	if found == len(n.summary.Findings)+len(n.summary.Reaches) {
		n.inspector().wrapped(c)
	}
	if len(targets) > 1 {
		result = result.Copy()
		result.IfTrue, result.IfFalse = last.IfTrue, last.IfFalse
	}
	if result.Name == "" && !result.IsConstant() {
		result = result.Named(c.path)
	}
	return trustEscaper(c, targets[0].Function, n.typer().declaredResult(result, targets[0].Function))
}

// read returns what a member comes to when it is read. For a getter, that is its result.
func (n invoker) read(member *value.Value, node *ir.Node) *value.Value {
	if !member.IsGetter() {
		return member
	}
	getter := &value.Value{Text: model.Hole, Entity: &value.Entity{Functions: member.Functions()[:1]}}
	made := &ir.Node{Op: ir.Call, Span: node.Span, Operands: []*ir.Node{node}}
	return cmp.Or(n.project(&call{node: made, callee: getter, method: node.LastName()}), value.Unknown)
}

// targets lists the functions that a call may run: the overloads that fit, and for input their overrides too.
func (n invoker) targets(c *call) (targets []value.Closure) {
	isFollowed := c.carriesInput() || n.resumed == c.node
	for _, closure := range fitting(c.callee.Functions(), len(c.Positional)) {
		if !closure.Function.Abstract {
			targets = append(targets, closure)
		} else if isFollowed && closure.Function.Class != nil {
			n.inspector().inspect(c.node, n.names.mapperRows(closure.Function), &c.Arguments)
		}
		if closure.Virtual == nil || !isFollowed {
			continue
		}
		var overrides []value.Closure
		for _, override := range n.program.Overrides(closure.Virtual, closure.Function.Name) {
			self := closure.Self.Copy()
			self.Entity = &value.Entity{Classes: []*ir.Class{override.Class}, Instance: true}
			if !override.Abstract {
				overrides = append(overrides, value.Closure{Function: override, Self: self})
			}
		}
		targets = append(targets, fitting(overrides, len(c.Positional))...)
	}
	return targets
}

// fitting picks among the overloads of a method by the number of arguments.
func fitting(closures []value.Closure, count int) []value.Closure {
	if len(closures) < 2 {
		return closures
	}
	return slices.DeleteFunc(slices.Clone(closures), func(c value.Closure) bool {
		f := c.Function
		return len(f.Parameters) != count && slices.ContainsFunc(closures, func(other value.Closure) bool {
			return other.Function.Class == f.Class && other.Function.Name == f.Name &&
				len(other.Function.Parameters) == count
		})
	})
}

// isWorthFollowing reports whether a call can bring input to a sink, or return some. Any other is put off.
func (n invoker) isWorthFollowing(c *call, targets []value.Closure) bool {
	function := targets[0].Function
	if n.resumed == c.node || c.carriesInput() || !function.IsTop() || n.names.mayReturnInput(c.callee) {
		return true
	}
	if self := targets[0].Self; self != nil && self.CarriesInput() {
		return true
	}
	return function.Module == n.function.Module &&
		(c.Origin().Has(model.Caller) || c.Any(func(v *value.Value) bool { return len(v.Functions()) > 0 }))
}

// invoke applies a function's summary to a call. What it proves holds only if it is certain to be the one that runs.
func (n invoker) invoke(target value.Closure, site *ir.Node, given *value.Arguments, isCertain bool) *value.Value {
	summary, slots := n.apply(target, site, given)
	if summary.Self != nil && target.Self != nil {
		place := site.Receiver()
		if place == nil || place.Is(ir.Super) {
			place = &ir.Node{Op: ir.Self}
		}
		if site.Receiver() != nil || target.Function.Receiver() != nil && n.function.Receiver() != nil {
			n.writer().store(place, slots.value(summary.Self))
		}
	}
	for position, left := range summary.Parameters {
		if left != nil && position < len(given.Positional) && given.Spread == nil {
			n.writer().store(site.Argument(position), slots.value(left))
		}
	}
	// A function that raises on bad input vouches for the input once it returns.
	if isCertain {
		n.control().require(slots.checks(summary.OnReturn))
	}
	result := cmp.Or(slots.value(summary.Result), value.Harmless).Softened().Copy()
	result.IfTrue, result.IfFalse = slots.checks(summary.IfTrue), slots.checks(summary.IfFalse)
	return result.Checked(n.state.Checked)
}

// apply takes over the sinks that a callee reaches, and what it leaves in the variables that it shares with this one.
func (n invoker) apply(target value.Closure, site *ir.Node, given *value.Arguments) (*Summary, *substitution) {
	function := target.Function
	target = n.refreshed(target)
	// A function that is written here, and that this function's caller cannot run otherwise, reports with it.
	reports := n.reports && function.Parent == n.function && (given == nil || function.Name == "") && !function.IsTop()
	if given == nil || function.Name == "" {
		n.forget(function)
	}
	detailed := n.detailed
	if function == n.function {
		detailed = mostDetailed
	}
	shaped := shapeOf(target, given, reports, n.reports, detailed)
	summary := n.summarise(function, shaped)
	slots := &substitution{actuals: shaped.actuals,
		call: value.Step{Function: n.function, Span: function.Span, Action: value.IsStored}}
	if site != nil {
		slots.call = value.Step{Function: n.function, Span: site.Span, Action: value.IsPassed, Callee: site.LastName()}
	} else {
		slots.call.Span.End = slots.call.Span.Start
	}
	n.step(len(summary.Reaches) + len(summary.Findings) + len(shaped.actuals))
	for _, reach := range summary.Reaches {
		n.inspector().arrive(reach.Sink, value.Origin{Flows: slots.flows(reach.Flow)}, reports)
	}
	for _, found := range summary.Findings {
		if reports || found.Label != model.Caller {
			found.Last = slots.through(nil, found.Last)
			n.summary.addFinding(found)
		}
	}
	for _, stored := range summary.Stores {
		for _, flow := range slots.flows(stored.Flow) {
			n.summary.addStore(StoredField{stored.Name, flow})
		}
	}
	for _, left := range slots.bindings(summary.Captured) {
		if own := n.visible(left.Variable); own != nil {
			n.set(own, value.Join(n.get(own), left.Value).Softened())
		}
	}
	return summary, slots
}

// enter runs a function that is given to a library, or that nothing here calls. Without arguments,
// its parameters hold what a framework would pass.
func (n invoker) enter(closure value.Closure, given *value.Arguments) *value.Value {
	summary, slots := n.apply(closure, nil, given)
	return cmp.Or(slots.value(summary.Result), value.Harmless)
}

func (n invoker) construct(c *call, classes []*ir.Class) (made *value.Value) {
	for _, class := range classes {
		made = value.Join(made, n.initialise(c, class, newObject(c, class)))
	}
	return made
}

func newObject(c *call, class *ir.Class) *value.Value {
	object := value.List().Named(c.path)
	if object.Entity = (&value.Entity{Instance: true, Exact: true}); class != nil {
		object.Entity.Classes = []*ir.Class{class}
	}
	return object
}

func (n invoker) initialise(c *call, class *ir.Class, object *value.Value) *value.Value {
	if class.Converts && len(c.Positional) == 1 && c.At(0).HoldsInput() {
		converted := c.At(0).Copy()
		converted.Entity, converted.Slot = object.Entity, 0
		return converted
	}
	if !c.carriesInput() && !c.Any(bearsOnCallee) {
		return object // its fields have the values of their definitions
	}
	if constructors, _ := n.names.member(object, ir.Constructor, c.carriesInput()); constructors != nil {
		return n.constructBy(c, fitting(constructors.Functions(), len(c.Positional))[0], object)
	}
	// A record or a data class keeps its arguments.
	for position, argument := range c.Positional {
		if position < len(class.Components) {
			object = object.WithField(class.Components[position], argument)
		} else {
			object.Origin = object.Plus(argument.Whole().Changed(func(flow *value.Flow) { flow.Opaque = true }))
		}
	}
	for _, keyword := range c.Keywords {
		object = object.WithField(keyword.Key, keyword.Value)
	}
	n.library().callBack(c, nil)
	return object
}

func (n invoker) constructBy(c *call, constructor value.Closure, object *value.Value) *value.Value {
	constructor.Self = object
	summary, slots := n.apply(constructor, c.node, &c.Arguments)
	n.control().require(slots.checks(summary.OnReturn))
	return cmp.Or(slots.value(summary.Self), constructor.Self)
}

// trustEscaper takes a project's function at its name if it works through a text, which is beyond the analysis.
func trustEscaper(c *call, function *ir.Function, result *value.Value) *value.Value {
	if len(result.Whole().Flows) == 0 && result.Unknown == 0 {
		return result
	}
	kinds := model.SanitisesByName(c.method)
	if kinds == 0 || !model.RewritesText(function) {
		return result
	}
	if kinds == model.Flows {
		return value.MadeOf(value.Origin{Flows: result.Whole().Flows}).Marked(model.Examined)
	}
	return value.MadeOf(result.Whole().HarmlessFor(kinds))
}
