package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// library answers the calls whose code is not read, from the model's rows or else by a guess.
type library struct{ *frame }

func (l library) result(c *call) *value.Value {
	result := operator{l.frame, c}.apply()
	if result == nil {
		result = l.fillPointers(c, l.propagated(c))
	}
	for _, row := range c.rows {
		switch row.Effect {
		case model.Sanitiser:
			if !result.IsConstant() && result.Parts == nil || len(result.Whole().Flows) > 0 {
				sanitised := value.MadeOf(result.Whole().HarmlessFor(row.Kinds)).Named(result.Name)
				sanitised.IfTrue, sanitised.IfFalse = result.IfTrue, result.IfFalse
				result = sanitised
			}
		case model.Decoder:
			result = value.MadeOf(result.Whole().Decoded(row.Kinds)).Named(result.Name)
		case model.Assertion:
			l.control().require(value.ChecksOn(value.JoinAll(c.Selected(row.Arguments)), row.Kinds))
			result = result.Checked(l.state.Checked)
		case model.Validator:
			result = value.Verdict(value.ChecksOn(value.JoinAll(c.Selected(row.Arguments)), row.Kinds), nil)
		case model.Store:
			l.noteStores(c.Keywords)
			for _, written := range c.Selected(row.Arguments) {
				l.noteStores(written.Contents().Fields)
			}
		}
	}
	return result
}

// propagated returns what a call makes of its receiver and its arguments.
func (l library) propagated(c *call) *value.Value {
	receiver := c.receiver()
	own := receiver.Whole()
	if c.Static {
		own = value.Origin{}
	}
	if result := l.forwarded(c); result != nil {
		return result
	}
	l.noteCalledArgument(c)
	var element *value.Value
	if own.HasInput() || own.Has(model.Caller) || receiver.Parts != nil && receiver.Name == "" {
		element = receiver.Element()
	}
	all, fromCallbacks := own.Plus(c.Origin()), l.callBack(c, element)
	isText := receiver.Constant == value.AText || receiver.Parts != nil && receiver.Name == ""
	switch {
	case c.row(model.Container) != nil:
		return newCollection(c)
	case c.row(model.Host) != nil:
		return value.MadeOf(all.Selected("()").Changed(asHost))
	case c.row(model.View) != nil:
		return viewOf(c, all)
	case c.row(model.Carrier) != nil, c.row(model.Decoder) != nil, c.row(model.Sanitiser) != nil:
		made := value.MadeOf(all.Selected(c.method + "()")).Named(c.path)
		if len(c.Positional) == 1 && len(own.Flows) == 0 && c.row(model.Sanitiser) == nil {
			made.Text = c.At(0).Text
		}
		return made
	case c.row(model.Lookup) != nil && !value.MadeOf(receiver.Origin).IsPlainInput():
		return value.Unknown.Named(model.RecordOr(c.method, c.path))
	case c.row(model.Sink) != nil && c.row(model.Rename) == nil && !own.HasInput():
		return value.Unknown.Named(c.path)
	case receiver.Name == model.Record && len(c.Positional) == 0:
		return storedField(l.function, fieldOfGetter(c.method))
	case own.HasInput() || own.Has(model.Caller) && c.callee.Link == nil || isText ||
		receiver == value.Harmless && c.Receiver != nil && len(c.Positional) == 0:
		// A method of a text or of a collection gives a part or a variant of it.
		part := value.MadeOf(own.Selected(c.method + "()").Plus(fromCallbacks)).Named(c.path).Checked(l.state.Checked)
		l.inspector().wrapped(c)
		return l.typer().asField(part, receiver, c.method)
	}
	return l.opaque(c, all.Plus(fromCallbacks))
}

func viewOf(c *call, all value.Origin) *value.Value {
	view := value.MadeOf(all).Named(c.path)
	if kinds := c.row(model.View).Kinds; kinds != 0 {
		view = view.Marked(kinds)
	}
	switch shown := c.At(0); {
	case len(c.Positional) == 0 || c.method == "decode" || c.method == "encode" || strings.HasSuffix(c.method, "strip"):
		view.Text, view.Name = c.receiver().Text, cmp.Or(c.receiver().Name, view.Name)
	case strings.EqualFold(c.method, "string") && len(all.Without(model.Deferred).Flows) == 0:
		view.Text, view.Name = shown.Text, shown.Name
	case c.method == "URL" && len(c.Positional) == 2:
		view.Text = shown.Text
	default:
		for _, part := range c.Positional[1:] {
			shown = value.Concat(value.Concat(shown, value.Text("/")), part)
		}
		view.Text = shown.Text
		// What follows a folder or a host is harmless for more than it is alone.
		view = view.Changed(func(flow *value.Flow) {
			if at := slices.IndexFunc(shown.Flows, func(f value.Flow) bool { return f.Key == flow.Key }); at >= 0 {
				flow.Harmless |= shown.Flows[at].Harmless & (model.Path | model.Argument)
			}
		})
	}
	return view
}

func newCollection(c *call) *value.Value {
	switch only := c.At(0); {
	case len(c.Positional) == 1 && only.Parts != nil:
		return only
	case len(c.Positional) == 1 && !only.IsConstant():
		return value.Harmless.WithRest(only.Element())
	case c.node.Op == ir.New:
		return value.List()
	}
	return value.Harmless.Holding(value.NewParts(c.Positional, c.Keywords, nil))
}

// opaque is the result of a call that nothing is known of. It may well be made of its arguments.
func (l library) opaque(c *call, all value.Origin) *value.Value {
	if len(c.rows) == 0 {
		l.inspector().wrapped(c)
	}
	if c.node.Is(ir.New) && c.carriesInput() {
		l.inspector().filled(c, nil)
	}
	kinds := model.SanitisesByName(c.method)
	if c.callee.Link != nil && l.resumed != c.node && kinds == 0 {
		return l.caller().deferred(c)
	}
	// What two unknown calls in a row make of input is more likely something that was looked up by it.
	all.Flows = slices.DeleteFunc(slices.Clone(all.Flows), func(flow value.Flow) bool {
		return flow.Opaque || flow.Label == model.Deferred
	})
	all = all.Selected(c.method + "()").Changed(func(flow *value.Flow) { flow.Opaque = true })
	if all.Unknown = model.Flows; kinds != 0 && len(c.Positional) > 0 {
		all = all.HarmlessFor(kinds)
	}
	result := value.MadeOf(all).Named(c.path)
	if len(all.Flows) > 0 && model.ValidatesByName(c.method) {
		result.IfTrue = value.ChecksOn(value.MadeOf(c.Origin()), model.Flows)
	}
	return result
}

// calledArgument stands for the sinks in a function that a caller may pass.
var calledArgument = &model.Row{Effect: model.Sink, Kinds: model.Flows}

// noteCalledArgument counts it among a function's effects that it passes an argument to code of its caller's choice:
// a function that it is given, or a method of its own object that only a subclass can have.
func (l library) noteCalledArgument(c *call) {
	if !c.Origin().Has(model.Any) || !l.isCallersChoice(c) {
		return
	}
	for _, flow := range c.Origin().Flows {
		if flow.Slot != 0 && flow.Label == model.Any {
			l.summary.addReach(Reach{flow, &Sink{Row: calledArgument, Function: l.function, Node: c.node}})
		}
	}
}

func (l library) isCallersChoice(c *call) bool {
	object, class := c.node.Receiver(), l.function.Receiver()
	switch {
	case c.Receiver == nil && c.callee.Has(model.Any):
		return true
	case object.Is(ir.Load) && object.Variable.Type != nil:
		return c.Receiver.Has(model.Any) && model.IsFunctionType(object.Variable.Type)
	}
	isOnSelf := object.Is(ir.Self) || c.node.At(0).Is(ir.Name) && l.function.Module.ImplicitSelf
	return isOnSelf && class != nil && l.program.HeirDeclares(class, c.method)
}

// forwarded runs the function that a thread, a pool or a task queue is given. It returns nil for any other call.
func (l library) forwarded(c *call) *value.Value {
	if c.row(model.Forwarder) == nil {
		return nil
	}
	all := slices.Concat([]*value.Value{c.receiver()}, c.Positional, c.Selected("target"))
	for at, function := range all {
		if c.carriesInput() {
			function = l.names.forceConstant(function)
		}
		if len(function.Functions()) > 0 {
			given := slices.Concat(all[at+1:], value.JoinAll(c.Selected("args")).Contents().Items)
			return l.invoker().enter(function.Functions()[0], &value.Arguments{Positional: given})
		}
	}
	return nil
}

// callBack runs the functions that a call is given, on an element of its receiver if there is one.
// It returns the origin of their results.
func (l library) callBack(c *call, element *value.Value) (results value.Origin) {
	var given *value.Arguments
	if element != nil {
		// The other argument is the element's position, or what a reduction has gathered so far.
		given = &value.Arguments{Positional: []*value.Value{element, value.Harmless}}
		if strings.HasPrefix(c.method, "reduce") || c.method == "inject" || c.method == "fold" {
			slices.Reverse(given.Positional)
		}
	}
	for argument := range c.All {
		if element != nil && element.HoldsInput() {
			argument = l.names.forceConstant(argument)
		}
		for _, closure := range argument.Functions() {
			isPending := slices.ContainsFunc(l.pending, func(p value.Closure) bool {
				return p.Function == closure.Function
			})
			seesCaller := slices.ContainsFunc(closure.Captured, func(b value.Binding) bool {
				return b.Value.Has(model.Caller)
			})
			isGivenFlows := element != nil && len(element.Whole().Flows) > 0
			if (isPending || seesCaller) && closure.Function.Name == "" || isGivenFlows {
				results = results.Plus(l.invoker().enter(closure, given).Whole())
			}
		}
	}
	return results
}

// fillPointers gives the places whose address a call takes what it may have written there.
// The result of such a call only tells of failure.
func (l library) fillPointers(c *call, result *value.Value) *value.Value {
	written := result.Whole()
	if !written.HasInput() {
		written = value.Unknown.Origin
	}
	arguments := c.node.Arguments()
	for position, argument := range arguments {
		isTarget := argument.Is(ir.Load) && position == len(arguments)-1 && written.HasInput() &&
			model.FillsByName(c.method)
		if !argument.Is(ir.Address) && !isTarget || c.At(0).Name == model.Builder {
			continue
		}
		before, filled := l.eval(argument), value.MadeOf(written)
		filled.Entity, filled.Link = before.Entity, before.Link
		if c.row(model.Lookup) != nil {
			filled = value.Unknown.Named(model.Record)
		} else if place := cmp.Or(argument.At(0), argument); place.Is(ir.Load) {
			filled = l.typer().typed(filled, place.Variable.Type)
		}
		l.writer().store(argument, l.traced(filled, argument, value.IsStored))
		if !isTarget {
			result = value.Unknown.Named(result.Name)
		}
	}
	return result
}
