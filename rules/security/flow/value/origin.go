package value

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Origin says where a value may have come from. The zero value means "from the program's own text".
type Origin struct {
	Flows []Flow
	// Unknown holds the kinds for which the value has parts of unknown origin that nothing has made harmless.
	Unknown model.Kinds
}

// Flow is one piece of input in a value.
type Flow struct {
	// Key names the input and the members taken from it, so that a check on one is not a check on all.
	Key string
	// Harmless holds what it cannot attack, and its marks. Restored holds what a decoder has made it able to again.
	Harmless, Restored model.Kinds
	// Source is where it comes in, and Last its latest stop.
	Source, Last *Step
	// Link is what a Deferred flow stands for.
	Link *Link
	// Slot, if set, says that it stands in a summary for the flows of the argument with that number.
	Slot  int32
	Label model.Label
	// Guessed says that only convention makes it input, and Opaque that it went through code that cannot be read.
	Guessed, Opaque bool
}

// Step is one stop of a flow, linked to the one before.
type Step struct {
	Function *ir.Function
	Span     source.Span
	Action   Action
	// Callee names the function that the flow is passed to.
	Callee string
	// Row and Parameter say what made a source one, if anything did.
	Row       *model.Row
	Parameter *ir.Parameter
	// Within is the last of the stops that follow inside the callee. They are shared with its summary.
	Before, Within *Step
}

// Action is what happens to a flow at a stop.
type Action uint8

// The actions.
const (
	Enters Action = iota
	IsStored
	IsPassed
	IsReturned
)

// mostFlows is how many flows a value tells apart. Further ones are merged into those.
const mostFlows = 12

// HasInput reports whether one of the flows is input.
func (o Origin) HasInput() bool {
	return slices.ContainsFunc(o.Flows, func(f Flow) bool { return f.Label.IsInput() })
}

// Has reports whether one of the flows has a label.
func (o Origin) Has(label model.Label) bool {
	return slices.ContainsFunc(o.Flows, func(f Flow) bool { return f.Label == label })
}

// Plus returns the origin of something that is made of both.
func (o Origin) Plus(other Origin) Origin {
	sum := Sum{Origin: o}
	sum.Add(other)
	return sum.Origin
}

// Sum adds origins up. It copies the flows that it started from only when one must change, and then only once.
type Sum struct {
	Origin
	ownsFlows bool
}

// Add makes another origin a part of the sum.
func (s *Sum) Add(other Origin) {
	s.Unknown |= other.Unknown
	switch {
	case len(s.Flows) == 0:
		s.Flows = other.Flows
	case len(s.Flows) != len(other.Flows) || &s.Flows[0] != &other.Flows[0]:
		for i := range other.Flows {
			s.AddFlow(&other.Flows[i])
		}
	}
}

// placeOf returns the position of the flow that stands for another, or -1.
func (s *Sum) placeOf(added *Flow) int {
	sameSort := -1
	for i := range s.Flows {
		switch old := &s.Flows[i]; {
		case old.Label != added.Label || old.Slot != added.Slot:
		case old.Key == added.Key, added.Label == model.Deferred && old.Harmless == added.Harmless:
			return i
		case sameSort < 0:
			sameSort = i
		}
	}
	// With no room left, a flow of the same sort stands for this one too.
	if len(s.Flows) >= mostFlows || len(s.Flows) >= mostFlows/2 && !added.Label.IsInput() {
		return sameSort
	}
	return -1
}

// AddFlow makes a copy of one flow a part of the sum.
func (s *Sum) AddFlow(added *Flow) {
	at := s.placeOf(added)
	if at < 0 {
		s.own()
		s.Flows = append(s.Flows, *added)
		return
	}
	old, merged := &s.Flows[at], *added
	isWorse := old.Harmless&^added.Harmless != 0 || added.Restored&^old.Restored != 0 || old.Opaque && !added.Opaque
	switch {
	case added.Label == model.Deferred && !old.Link.covers(added.Link):
		merged.Key, merged.Link = "", several(old.Link, added.Link)
	case !isWorse:
		return
	case added.Label == model.Deferred:
		merged.Key, merged.Link = old.Key, old.Link
	}
	merged.Harmless, merged.Restored = added.Harmless&old.Harmless, added.Restored|old.Restored
	merged.Opaque = added.Opaque && (old.Opaque || old.Harmless&model.Flows != merged.Harmless&model.Flows)
	s.own()
	s.Flows[at] = merged
}

func (s *Sum) own() {
	if !s.ownsFlows {
		s.Flows, s.ownsFlows = append(make([]Flow, 0, len(s.Flows)+1), s.Flows...), true
	}
}

// Changed applies a change to each flow.
func (o Origin) Changed(change func(*Flow)) Origin {
	o.Flows = slices.Clone(o.Flows)
	for i := range o.Flows {
		change(&o.Flows[i])
	}
	return o
}

// HarmlessFor returns the origin of what a sanitiser makes of the value.
func (o Origin) HarmlessFor(kinds model.Kinds) Origin {
	if kinds == model.Flows {
		return Origin{}
	}
	o.Unknown &^= kinds
	// A full escape makes an earlier, partial one beside the point.
	settled := model.Kinds(0)
	if kinds&model.XSS != 0 {
		settled |= model.NeedsText
	}
	if kinds&model.SQL != 0 {
		settled |= model.NeedsQuotes
	}
	return o.Changed(func(f *Flow) { f.Harmless = f.Harmless&^settled | kinds })
}

// Decoded returns the origin of a value that can attack some kinds again.
func (o Origin) Decoded(kinds model.Kinds) Origin {
	return o.Changed(func(f *Flow) {
		if f.Label != model.Archive {
			f.Harmless, f.Restored = f.Harmless&^kinds, f.Restored|kinds
		}
	})
}

// Selected returns the origin of a part of the value.
func (o Origin) Selected(part string) Origin {
	if len(o.Flows) == 1 && o.Flows[0].Label == model.Deferred {
		return o
	}
	return o.Changed(func(f *Flow) { f.Select(part) })
}

// Select makes the flow that of a part of its value.
func (f *Flow) Select(part string) {
	if f.Label == model.Deferred {
		return // its link says what it is
	}
	if f.Harmless&model.OwnAddress != 0 && !model.KeepsHost(part) {
		f.Harmless &^= model.OwnAddress | model.URL
	}
	// Beyond a few steps, a part shares the key of its whole.
	const mostSteps, mostInSlot = 8, 3
	if steps := strings.Count(f.Key, "."); steps < mostInSlot || f.Slot == 0 && steps < mostSteps {
		f.Key += "." + part
	}
}

// Without returns the origin less the flows with a label.
func (o Origin) Without(label model.Label) Origin {
	if len(o.Flows) == 1 && o.Flows[0].Label == label {
		o.Flows = nil
	} else if o.Has(label) {
		o.Flows = slices.DeleteFunc(slices.Clone(o.Flows), func(f Flow) bool { return f.Label == label })
	}
	return o
}

// Forgetting returns the origin with the flows of a label taken for values of unknown origin.
func (o Origin) Forgetting(label model.Label) Origin {
	for _, f := range o.Flows {
		if f.Label == label {
			o.Unknown |= model.Flows &^ f.Harmless
		}
	}
	return o.Without(label)
}

// Attacks reports whether the flow can do harm at a sink of a kind.
func (f *Flow) Attacks(kind model.Kinds) bool {
	const confined = model.Resolved | model.Prefixed
	return f.Harmless&kind == 0 && (kind != model.Path || f.Harmless&confined != confined)
}
