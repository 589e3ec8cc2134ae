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
	if o.Unknown |= other.Unknown; len(o.Flows) == 0 {
		o.Flows = other.Flows
		return o
	}
	for _, added := range other.Flows {
		o = o.with(added)
	}
	return o
}

func (o Origin) with(added Flow) Origin {
	at := slices.IndexFunc(o.Flows, func(f Flow) bool { return f.Key == added.Key && f.Label == added.Label })
	if at < 0 && len(o.Flows) >= mostFlows {
		// With no room left, a flow of the same sort stands for this one too.
		at = slices.IndexFunc(o.Flows, func(f Flow) bool { return f.Slot == added.Slot && f.Label == added.Label })
		if at >= 0 && added.Label == model.Deferred {
			o.Unknown |= model.Flows &^ added.Harmless
			return o
		}
	}
	if at < 0 {
		o.Flows = append(slices.Clip(o.Flows), added)
		return o
	}
	old := o.Flows[at]
	if old.Harmless&^added.Harmless != 0 || added.Restored&^old.Restored != 0 || old.Opaque && !added.Opaque {
		added.Harmless, added.Restored = added.Harmless&old.Harmless, added.Restored|old.Restored
		added.Opaque = added.Opaque && (old.Opaque || old.Harmless&model.Flows != added.Harmless&model.Flows)
		o.Flows = slices.Clone(o.Flows)
		o.Flows[at] = added
	}
	return o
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
	return o.Changed(func(f *Flow) { f.Select(part) })
}

// Select makes the flow that of a part of its value.
func (f *Flow) Select(part string) {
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
	if o.Has(label) {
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
