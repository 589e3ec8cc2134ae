package flow

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// substitution puts a call's own flows in the slots of a summary.
type substitution struct {
	actuals []*value.Value
	// call is the stop that the flows gain, without its links.
	call value.Step
	// done holds what the larger values have become, since a summary's values share their parts.
	done map[*value.Value]*value.Value
	// stops holds the stops that were made last. Most flows of a call go the same way.
	stops [4]*value.Step
	made  int
}

// behind returns the flows of the argument that a slot stands for.
func (s *substitution) behind(slot int32) []value.Flow {
	if slot < 1 || int(slot) > len(s.actuals) {
		return nil
	}
	return s.actuals[slot-1].Flows
}

// through returns the stop of a flow that went into the callee and on to one of its stops.
func (s *substitution) through(before, within *value.Step) *value.Step {
	for _, stop := range s.stops {
		if stop != nil && stop.Before == before && stop.Within == within {
			return stop
		}
	}
	step := s.call
	step.Before, step.Within = before, within
	s.stops[s.made%len(s.stops)], s.made = &step, s.made+1
	return &step
}

// flows returns what one flow of the summary is in the caller.
func (s *substitution) flows(inner value.Flow) []value.Flow { return s.appendFlows(nil, inner) }

func (s *substitution) appendFlows(flows []value.Flow, inner value.Flow) []value.Flow {
	if inner.Slot == 0 {
		if inner.Label != model.Deferred {
			inner.Last = s.through(nil, inner.Last)
		}
		return append(flows, inner)
	}
	_, parts, hasParts := strings.Cut(inner.Key, ".")
	flows = slices.Grow(flows, len(s.behind(inner.Slot)))
	for _, flow := range s.behind(inner.Slot) {
		for part := range strings.SplitSeq(parts, ".") {
			if hasParts {
				flow.Select(part)
			}
		}
		if flow.Label != model.Archive {
			flow.Harmless &^= inner.Restored
		}
		flow.Harmless, flow.Restored = flow.Harmless|inner.Harmless, flow.Restored|inner.Restored
		flow.Guessed = flow.Guessed || inner.Guessed
		if flow.Opaque = flow.Opaque || inner.Opaque; flow.Label != model.Deferred {
			flow.Last = s.through(flow.Last, inner.Last)
		}
		flows = append(flows, flow)
	}
	return flows
}

func (s *substitution) origin(inner value.Origin) value.Origin {
	sum := value.Sum{Origin: value.Origin{Unknown: inner.Unknown}}
	var scratch [4]value.Flow
	for _, flow := range inner.Flows {
		if len(sum.Flows) == 0 {
			sum.Flows = s.flows(flow)
			continue
		}
		added := s.appendFlows(scratch[:0], flow)
		for i := range added {
			sum.AddFlow(&added[i])
		}
	}
	return sum.Origin
}

func (s *substitution) checks(inner []value.Check) (checks []value.Check) {
	// Each call would else multiply them by the flows in its argument. A check that is left out only proves less.
	add := func(more ...value.Check) {
		for _, check := range more {
			if len(checks) < value.MostChecks && !slices.Contains(checks, check) {
				checks = append(checks, check)
			}
		}
	}
	for _, check := range inner {
		slot, parts, isSlot := parseSlotKey(check.Key)
		if !isSlot {
			add(check)
			continue
		}
		for _, flow := range s.behind(slot) {
			flow.Key += parts
			add(flow.Checks(check.Kinds)...)
		}
	}
	return checks
}

// parseSlotKey splits "$2.name" into 2 and ".name".
func parseSlotKey(key string) (slot int32, parts string, isSlot bool) {
	if !strings.HasPrefix(key, "$") {
		return 0, "", false
	}
	parts = strings.TrimLeft(key[1:], "0123456789")
	for _, digit := range key[1 : len(key)-len(parts)] {
		slot = slot*10 + digit - '0'
	}
	return slot, parts, slot > 0
}

func (s *substitution) value(inner *value.Value) *value.Value {
	if inner == nil {
		return nil
	}
	if inner.Untouched && int(inner.Slot) <= len(s.actuals) {
		return s.actuals[inner.Slot-1]
	}
	isOwn := len(inner.Flows) == 0 || len(inner.Flows) == 1 && inner.Flows[0].Label == model.Deferred
	switch {
	case inner.Parts == nil && len(inner.Functions()) == 0:
		if isOwn && inner.Slot == 0 && len(inner.IfTrue)+len(inner.IfFalse) == 0 {
			return inner
		}
		return s.changed(inner)
	case s.done[inner] == nil:
		changed := s.changed(inner)
		if s.done == nil {
			s.done = map[*value.Value]*value.Value{}
		}
		s.done[inner] = changed
	}
	return s.done[inner]
}

func (s *substitution) changed(inner *value.Value) *value.Value {
	v := inner.Copy()
	v.Slot, v.Origin, v.Entity = 0, s.origin(inner.Origin), s.entity(inner.Entity)
	v.IfTrue, v.IfFalse = s.checks(inner.IfTrue), s.checks(inner.IfFalse)
	if inner.Parts != nil {
		v.Parts = inner.Parts.Each(s.value)
	}
	if inner.Slot < 1 || int(inner.Slot) > len(s.actuals) {
		return v.Bounded()
	}
	// The callee hands back the argument itself, so all that its shape left out still holds.
	actual := s.actuals[inner.Slot-1].Copy()
	if len(inner.Flows) > 0 {
		actual.Origin = v.Origin
	}
	if v.Parts == nil {
		return actual
	}
	if len(v.Parts.Items) > 0 {
		actual = actual.WithItems(v.Parts.Items)
	}
	for _, field := range v.Parts.Fields {
		actual = actual.WithField(field.Key, field.Value)
	}
	if v.Parts.Rest != nil {
		actual = actual.WithRest(v.Parts.Rest)
	}
	return actual
}

func (s *substitution) entity(inner *value.Entity) *value.Entity {
	if inner == nil || len(inner.Functions) == 0 {
		return inner
	}
	e := *inner
	e.Functions = slices.Clone(inner.Functions)
	for i := range e.Functions {
		closure := &e.Functions[i]
		closure.Self, closure.Captured = s.value(closure.Self), s.bindings(closure.Captured)
	}
	return &e
}

func (s *substitution) bindings(inner []value.Binding) []value.Binding {
	bindings := slices.Clone(inner)
	for i := range bindings {
		bindings[i].Value = s.value(bindings[i].Value).Bounded()
	}
	return bindings
}
