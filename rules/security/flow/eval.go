package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// eval runs a statement or an expression.
func (f *frame) eval(node *ir.Node) *value.Value {
	if node == nil || !f.state.Reached || !f.step(1) {
		return value.Harmless
	}
	v := f.evalByOp(node)
	if f.observer != nil {
		v = f.observer.observe(node, v, f.reports)
	}
	if f.matches != nil && node.Op < ir.Assign {
		return marker{f}.apply(node, v)
	}
	return v
}

func (f *frame) evalByOp(node *ir.Node) *value.Value {
	switch node.Op {
	case ir.Text, ir.Number, ir.Boolean, ir.Null, ir.Regex:
		return f.literal(node)
	case ir.Load, ir.Name, ir.Import, ir.Self, ir.Super:
		return f.selector().name(node)
	case ir.Member, ir.Index, ir.Slice, ir.Element, ir.Key, ir.Result:
		return f.selector().part(node)
	case ir.Closure:
		return f.makeFunction(node)
	case ir.ClassValue:
		return f.makeClass(node)
	case ir.Call, ir.New:
		return f.caller().call(node)
	case ir.Assign:
		v := f.eval(node.At(1))
		if f.matches != nil {
			v = marker{f}.written(node.At(0).Span, v)
		}
		f.writer().assign(node, v)
		return v
	case ir.Address, ir.Spread:
		return f.eval(node.At(0))
	case ir.Pair:
		return f.eval(node.At(1))
	case ir.Concat, ir.Binary, ir.Not, ir.IsText, ir.Collection, ir.Comprehension, ir.Mix, ir.Discard:
		return f.combiner().combine(node)
	case ir.And, ir.Or:
		return f.control().logical(node)
	case ir.Cast:
		typed := f.typer().typed(f.eval(node.At(0)), node.Type)
		if typed.Name == model.Builder && node.At(0).Is(ir.Discard) {
			typed = typed.Copy()
			typed.Text = ""
		}
		return typed
	}
	return f.control().statementValue(node)
}

func (f *frame) literal(node *ir.Node) *value.Value {
	switch node.Op {
	case ir.Number:
		if number, err := strconv.ParseInt(strings.TrimRight(node.Text, "lL"), 0, 64); err == nil {
			return value.Number(number)
		}
		return value.Harmless
	case ir.Boolean:
		return value.Boolean(node.Text == "true")
	case ir.Null:
		return value.Null
	case ir.Regex:
		return f.inspector().compiled(node, value.Text(node.Text), false)
	}
	return value.Text(node.Text)
}

func (f *frame) makeFunction(node *ir.Node) *value.Value {
	closure := f.closure(node.Function)
	// A function of the top level is an entry of its own. Any other is run from here, once at least.
	if !node.Function.IsTop() || len(closure.Captured) > 0 {
		f.remember(closure)
	}
	entity := &value.Entity{Functions: []value.Closure{closure}}
	return &value.Value{Text: model.Hole, Name: "~" + node.Function.Name, Entity: entity}
}

// remember puts a function among the pending ones, if running it can find anything that no other run will.
func (f *frame) remember(closure value.Closure) {
	f.forget(closure.Function)
	if f.reports || (&value.Value{Entity: &value.Entity{Functions: []value.Closure{closure}}}).CarriesInput() {
		f.pending = append(f.pending, closure)
	}
}

func (f *frame) forget(function *ir.Function) {
	f.pending = slices.DeleteFunc(f.pending, func(c value.Closure) bool { return c.Function == function })
}

func (f *frame) makeClass(node *ir.Node) *value.Value {
	class := node.Class
	if f.reports {
		f.binder().decorate(class.Decorators)
		for _, step := range node.Operands {
			f.statement = step
			f.eval(step)
		}
	}
	if f.function.Parent != nil {
		for _, method := range f.function.Code().Inner {
			if method.Class == class {
				f.remember(f.refreshed(value.Closure{Function: method}))
			}
		}
	}
	return &value.Value{Text: model.Hole, Name: "~" + class.Name, Entity: &value.Entity{Classes: []*ir.Class{class}}}
}
