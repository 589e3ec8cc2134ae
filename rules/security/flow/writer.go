package flow

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// writer stores values in variables and in their parts.
type writer struct{ *frame }

// longestPlace is how many members deep a value is written back to its variable. Input that is written deeper counts
// for all that lies at that depth.
const longestPlace = 4

// assign runs an assignment, and tests it against the model.
func (w writer) assign(node *ir.Node, v *value.Value) {
	place, test := node.At(0), w.inspector()
	if !w.state.Reached {
		return
	}
	if !place.Is(ir.Member, ir.Index) {
		if name := place.LastName(); name != "" {
			test.stored(node, name, value.Harmless, v)
		}
		w.store(place, w.traced(v, place, value.IsStored))
		return
	}
	object, key := w.eval(place.At(0)), w.keyOf(place)
	v = test.stored(node, object.Name+"."+strings.ReplaceAll(key.Text, model.Hole, "[]"), key, v)
	if holder := place.At(0); place.Is(ir.Member) && holder.Is(ir.Load) && object.Name != "~"+holder.LastName() {
		test.stored(node, "~"+holder.LastName()+"."+place.Text, key, v)
	}
	w.storeIn(place, object, key, w.traced(v, place, value.IsStored))
}

// store writes a value back to the place that an expression names, if it names one.
func (w writer) store(place *ir.Node, v *value.Value) {
	switch {
	case place.Is(ir.Load):
		if !place.Variable.Value().Is(ir.Import) || v.HoldsInput() {
			w.set(place.Variable, v)
		}
	case place.Is(ir.Self):
		w.state.Set(selfSlot, v)
	case place.Is(ir.Name) && w.isField(place.Text):
		w.state.Set(selfSlot, w.self().WithField(place.Text, v))
	case place.Is(ir.Member, ir.Index) && isPlace(place):
		w.storeIn(place, w.eval(place.At(0)), w.keyOf(place), v)
	case place.Is(ir.Address, ir.Cast):
		w.store(place.At(0), v)
	}
}

// isField reports whether a name that is no variable can only be a field of the method's object.
func (w writer) isField(name string) bool {
	class := w.function.Receiver()
	if class == nil || !w.function.Module.ImplicitSelf {
		return false
	}
	field, _ := program.DeclaredHere(class, name)
	return field != nil || name[0] > 'Z'
}

// isPlace reports whether an expression is a short chain of members of a variable.
func isPlace(node *ir.Node) bool {
	for range longestPlace {
		if node = node.At(0); !node.Is(ir.Member, ir.Index) {
			return node.Is(ir.Load, ir.Self, ir.Name)
		}
	}
	return false
}

// startOf returns the longest start of a chain of members that is a place, or nil.
func startOf(chain *ir.Node) *ir.Node {
	for chain.Is(ir.Member, ir.Index) && !isPlace(chain) {
		chain = chain.At(0)
	}
	if !chain.Is(ir.Member, ir.Index) {
		return nil
	}
	return chain
}

func (w writer) storeIn(place *ir.Node, object, key, v *value.Value) {
	switch {
	case !isPlace(place):
		if start := startOf(place); start != nil && v.HoldsInput() {
			w.store(start, withFlows(w.eval(start), v.Whole()))
		}
	case key.IsConstant():
		w.store(place.At(0), object.WithField(key.Text, v))
	case place.Is(ir.Index) && place.At(1) == nil:
		w.store(place.At(0), object.WithAll(value.List(v)))
	default:
		w.store(place.At(0), object.WithRest(v))
	}
}

func (w writer) keyOf(selection *ir.Node) *value.Value {
	if selection.Is(ir.Member) {
		return value.Text(selection.Text)
	}
	return w.eval(selection.At(1))
}
