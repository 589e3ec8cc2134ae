package flow

import (
	"cmp"
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// frame is one run of a function. It owns the variables. The work on them is shared out among small types that embed
// it: control runs statements, selector takes members, caller makes calls, and inspector tests sinks.
type frame struct {
	*Solver
	*unit
	function *ir.Function
	summary  *Summary
	// reports says that settings and values of unknown origin are findings here.
	reports bool
	// detailed is that of the shape that it runs on.
	detailed int

	state value.State
	// jumps is nil until a statement is run. Most frames only evaluate a definition or a type.
	jumps *jumps
	// statement and test say where the run is, for the rows' conditions.
	statement, test *ir.Node
	// pending holds the functions that were made here and that nothing has run yet.
	pending []value.Closure
	// resumed is the call that this frame was made to make, which may not be put off again.
	resumed *ir.Node
	// carried holds the propagators of a team's rule that are at work.
	carried map[*model.Row]carried
}

func (f *frame) binder() binder       { return binder{f} }
func (f *frame) caller() caller       { return caller{f} }
func (f *frame) combiner() combiner   { return combiner{f} }
func (f *frame) inspector() inspector { return inspector{f} }
func (f *frame) invoker() invoker     { return invoker{f} }
func (f *frame) library() library     { return library{f} }
func (f *frame) selector() selector   { return selector{f} }
func (f *frame) typer() typer         { return typer{f} }
func (f *frame) writer() writer       { return writer{f} }

func (f *frame) control() control {
	if f.jumps == nil {
		f.jumps = &jumps{}
	}
	return control{f}
}

// selfSlot is where the state keeps the method's object. The variables follow.
const selfSlot = 0

func newFrame(s *Solver, function *ir.Function) *frame {
	return &frame{
		Solver: s, unit: s.unitOf(function.Module), function: function, summary: &Summary{},
		state: value.State{Reached: true},
	}
}

// run evaluates the function on arguments of one shape.
func (f *frame) run(given *shape) *Summary {
	code := f.function.Code()
	f.err = cmp.Or(f.err, code.Err)
	f.reports, f.detailed = given.reports, given.detailed
	parameters := f.binder().bind(given)
	f.control().run(code.Body)
	// What is made here and run later sees the variables as they were left.
	f.state = f.jumps.exit.Clone()
	f.state.Reached, f.test = true, nil
	for len(f.pending) > 0 {
		f.invoker().enter(f.pending[0], nil)
	}
	f.recordStores(given, parameters)
	return f.summary
}

// recordStores notes what the run has left in the values that it was given.
func (f *frame) recordStores(given *shape, parameters []*value.Value) {
	left := func(before, after *value.Value) *value.Value {
		isChanged := after != nil && before != nil && (after.Parts != before.Parts || after.Slot != before.Slot)
		isNew := before != nil && before.Entity != nil && before.Entity.Exact && before.Contents().IsEmpty()
		if isChanged && (isNew || after.CarriesInput() || after.Holds(model.Caller)) {
			return after
		}
		return nil
	}
	self := f.state.Get(selfSlot)
	if f.summary.Self = left(given.self, self); given.self == nil && self != nil && self.HoldsInput() {
		f.summary.Self = self
	}
	for position, parameter := range f.function.Parameters {
		var stored *value.Value
		switch {
		case parameter.Rest || given.arguments == nil:
		case parameter.ByReference:
			stored = f.get(parameter.Variable)
		case parameter.Variable.Writes == 1:
			stored = left(parameters[position], f.get(parameter.Variable))
		}
		f.summary.Parameters = append(f.summary.Parameters, stored)
	}
	for _, captured := range f.function.Code().Captures {
		now := f.get(captured)
		if now != nil && !slices.Contains(given.captured, value.Binding{Variable: captured.Root(), Value: now}) &&
			(captured.Root().Writes > 1 || now.Parts != nil || now.Name == model.Builder) {
			f.summary.Captured = append(f.summary.Captured, value.Binding{Variable: captured.Root(), Value: now})
		}
	}
}

// get returns a variable's value in this run, or nil.
func (f *frame) get(v *ir.Variable) *value.Value {
	if v.Owner != f.function || v.Slot < 0 {
		return nil
	}
	return f.state.Get(v.Slot + 1)
}

func (f *frame) set(v *ir.Variable, stored *value.Value) {
	if v.Owner == f.function && v.Slot >= 0 {
		f.state.Set(v.Slot+1, stored)
	}
}

// load returns a variable's value. One that this run has not set has the value of its definition.
func (f *frame) load(v *ir.Variable) *value.Value {
	if own := f.get(v); own != nil {
		return own
	}
	return f.names.definition(v.Root())
}

// visible returns the variable by which this function knows one of an outer function, or nil.
func (f *frame) visible(root *ir.Variable) *ir.Variable {
	if root.Owner == f.function {
		return root
	}
	for _, captured := range f.function.Code().Captures {
		if captured.Root() == root {
			return captured
		}
	}
	return nil
}

// self returns the object that the method runs on.
func (f *frame) self() *value.Value {
	if self := f.state.Get(selfSlot); self != nil {
		return self
	}
	self := value.Unknown.Named("~self")
	if class := f.function.Receiver(); class != nil {
		self.Entity = &value.Entity{Classes: []*ir.Class{class}, Instance: true}
	}
	f.state.Set(selfSlot, self)
	return self
}

// closure returns a function that is made here, with the values that it sees now.
func (f *frame) closure(function *ir.Function) value.Closure {
	made := value.Closure{Function: function}
	if function.Lexical && f.function.Parent != nil {
		made.Self = f.state.Get(selfSlot)
	}
	return f.refreshed(made)
}

// refreshed gives a closure the present values of the variables that it shares with this function.
func (f *frame) refreshed(closure value.Closure) value.Closure {
	// A function of the top level sees only definitions, unless it stands in a block there.
	if closure.Function.IsTop() && (f.function.Parent != nil || closure.Function.Name != "") {
		return closure
	}
	for _, captured := range closure.Function.Code().Captures {
		root := captured.Root()
		own := f.visible(root)
		if own == nil || f.get(own) == nil {
			continue
		}
		now := f.get(own)
		// A variable that is set once, and not from input, has the value of its definition.
		if root.Value() != nil && !now.CarriesInput() && !now.Holds(model.Caller) && now.Slot == 0 {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(closure.Captured), func(b value.Binding) bool {
			return b.Variable == root
		})
		closure.Captured = append(others, value.Binding{Variable: root, Value: now.Bounded()})
	}
	return closure
}

// traced adds a stop to the flows in a value.
func (f *frame) traced(v *value.Value, node *ir.Node, action value.Action) *value.Value {
	const mostParts = 8 // a stop is not worth a copy of a large object
	if !v.HoldsInput() && !v.Has(model.Caller) || v.Contents().Size() > mostParts ||
		node.Is(ir.Load) && node.Variable.Name == "" {
		return v
	}
	return v.Changed(func(flow *value.Flow) {
		if flow.Label != model.Deferred && (flow.Last == nil || flow.Last.Span != node.Span) {
			flow.Last = &value.Step{Function: f.function, Span: node.Span, Action: action, Before: flow.Last}
		}
	})
}

// input starts a flow, as a row describes it.
func (f *frame) input(row *model.Row, key string, start value.Step, guessed bool) *value.Value {
	start.Function, start.Row = f.function, row
	flow := value.Flow{Key: key, Label: row.Label, Harmless: row.Kinds, Guessed: guessed, Source: &start, Last: &start}
	return value.MadeOf(value.Origin{Flows: []value.Flow{flow}}).Checked(f.state.Checked)
}
