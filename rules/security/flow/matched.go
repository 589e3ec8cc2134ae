package flow

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// marker applies the rows that a team's rule has given to pieces of syntax.
type marker struct{ *frame }

// carried is a propagator at work: the place that it writes to, and what it takes there. Either may come first.
type carried struct {
	place  *ir.Node
	origin value.Origin
}

// apply returns the value of a piece of syntax under its rows.
func (m marker) apply(node *ir.Node, v *value.Value) *value.Value {
	for _, row := range m.matches[node.Span] {
		if row.Requires != nil && (row.Effect != model.Carrier || row.To != node.Span) &&
			!row.Requires(labelsOf(m.names.settled(v.Whole(), model.Custom))) {
			continue
		}
		switch row.Effect {
		case model.Source:
			v = withFlows(v, m.source(row, node.Span))
		case model.Sanitiser:
			v = value.MadeOf(v.Whole().HarmlessFor(row.Kinds)).Named(v.Name)
		case model.Carrier:
			m.carry(row, node, v)
		case model.Sink:
			m.inspector().arrive(&Sink{Row: row, Function: m.function, Node: node, Text: v.Text}, v.Whole(), false)
		}
		if row.InPlace && row.Effect != model.Carrier {
			m.writer().store(node, v)
		}
	}
	return v
}

// written returns what a parameter or the target of an assignment holds, if it may be a source.
func (m marker) written(span source.Span, v *value.Value) *value.Value {
	for _, row := range m.matches[span] {
		if row.Effect == model.Source && row.Requires == nil {
			v = withFlows(v, m.source(row, span))
		}
	}
	return v
}

func (m marker) source(row *model.Row, span source.Span) value.Origin {
	return m.input(row, row.Name+" "+m.function.Module.Text(span), value.Step{Span: span}, false).Origin
}

func (m marker) carry(row *model.Row, node *ir.Node, v *value.Value) {
	if m.carried == nil {
		m.carried = map[*model.Row]carried{}
	}
	now := m.carried[row]
	if node.Span == row.To {
		now.place = node
	} else if now.origin = v.Whole(); row.Name != "" && now.origin.HasInput() {
		now.origin = now.origin.Plus(m.source(row, node.Span))
	}
	if m.carried[row] = now; now.place != nil && now.origin.HasInput() {
		delete(m.carried, row)
		m.writer().store(now.place, withFlows(m.evalByOp(now.place), now.origin))
	}
}

// labelsOf names the sources of the flows that are not sanitised.
func labelsOf(origin value.Origin) (labels []string) {
	for _, flow := range origin.Flows {
		if flow.Source != nil && flow.Source.Row != nil && flow.Attacks(model.Custom) {
			labels = append(labels, flow.Source.Row.Name)
		}
	}
	return labels
}

// withFlows returns a value that also holds the input of an origin.
func withFlows(v *value.Value, origin value.Origin) *value.Value {
	flows := slices.DeleteFunc(slices.Clone(origin.Flows), func(flow value.Flow) bool { return !flow.Label.IsInput() })
	if len(flows) == 0 {
		return v
	}
	v = v.Copy()
	v.Origin, v.Constant, v.Slot = v.Plus(value.Origin{Flows: flows}), value.Harmless.Constant, 0
	return v
}
