// Package value is what the flow analysis knows of a value within one function: its constant or the shape of its
// text, its parts, where it may have come from, and what a test of it proves. Nothing here evaluates code.
package value

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Value is what is known of an expression's result. It is never changed once it is shared.
type Value struct {
	Origin
	Constant Constant
	// Soft marks a constant that other code may change. It decides no branch.
	Soft bool
	// Untouched says that it is the summary's argument just as that was given.
	Untouched bool
	// Slot, if set, says that this is the summary's argument with that number, perhaps with parts added.
	Slot int32
	// Text is a constant's text, or else what is known of a string, with model.Hole for the rest.
	Text   string
	Number int64
	// Name is the path by which the model knows the value.
	Name string
	// Parts is set for a collection or an object whose members are known.
	Parts *Parts
	// Entity is set for a function, class, instance or module of the project. Link is set if it may be one.
	Entity *Entity
	Link   *Link
	// IfTrue and IfFalse are what a test of the value proves.
	IfTrue, IfFalse []Check
}

// Constant is the type of a constant.
type Constant uint8

// The types of constant.
const (
	NotConstant Constant = iota
	AText
	ANumber
	ABoolean
	ANull
)

const (
	longestText = 2000
	longestName = 200
)

var (
	// Harmless is a value that no attacker controls, and Unknown one that nothing is known of.
	Harmless = &Value{Text: model.Hole}
	Unknown  = &Value{Origin: Origin{Unknown: model.Flows}, Text: model.Hole}
	Null     = &Value{Constant: ANull, Text: "null"}
)

// Text returns a constant text.
func Text(text string) *Value {
	if len(text) > longestText {
		return &Value{Text: text[:longestText] + model.Hole}
	}
	return &Value{Constant: AText, Text: text}
}

// Number returns a constant number.
func Number(number int64) *Value {
	return &Value{Constant: ANumber, Number: number, Text: strconv.FormatInt(number, 10)}
}

// Boolean returns true or false.
func Boolean(truth bool) *Value { return &Value{Constant: ABoolean, Text: strconv.FormatBool(truth)} }

// MadeOf returns a value of which only the origin is known.
func MadeOf(origin Origin) *Value { return &Value{Origin: origin, Text: model.Hole} }

// Verdict returns the result of a test.
func Verdict(ifTrue, ifFalse []Check) *Value {
	return &Value{Text: model.Hole, IfTrue: ifTrue, IfFalse: ifFalse}
}

// Copy returns a value that may be changed until it is shared.
func (v *Value) Copy() *Value {
	c := *v
	c.Untouched = false
	return &c
}

// Named returns the value under another path.
func (v *Value) Named(name string) *Value {
	c := v.Copy()
	c.Name = name[max(0, len(name)-longestName):]
	return c
}

// IsConstant reports whether the value is known exactly.
func (v *Value) IsConstant() bool { return v.Constant != NotConstant }

// Softened returns the value as one that other code may change.
func (v *Value) Softened() *Value {
	if v.Soft || !v.IsConstant() {
		return v
	}
	c := v.Copy()
	c.Soft = true
	return c
}

// Truth returns how a test of the value comes out, if that is certain.
func (v *Value) Truth() (truth, certain bool) {
	switch {
	case !v.IsConstant() || v.Soft:
		return false, false
	case v.Constant == AText:
		return v.Text != "", true
	}
	return v.Text != "0" && v.Text != "false" && v.Text != "null", true
}

// Whole returns the origin of the value with all that it holds.
func (v *Value) Whole() Origin {
	if v.Parts == nil {
		return v.Origin
	}
	return v.Plus(v.Parts.origin)
}

// HoldsInput reports whether there is input in the value or in its parts.
func (v *Value) HoldsInput() bool { return v.HasInput() || v.Parts != nil && v.Parts.origin.HasInput() }

// Holds reports whether a flow in the value or in its parts has a label.
func (v *Value) Holds(label model.Label) bool { return v.Has(label) || v.Contents().origin.Has(label) }

// CarriesInput is HoldsInput, or that the value holds the request, from which input can be read.
func (v *Value) CarriesInput() bool {
	if v.HasInput() || v.Name == model.TheRequest || v.Name == model.TheContext ||
		v.Parts != nil && v.Parts.carriesInput {
		return true
	}
	return v.Entity != nil && v.Entity.carriesInput()
}

// IsPlainInput is false for a value that was only looked up by input, or made from it by unknown code.
func (v *Value) IsPlainInput() bool {
	return slices.ContainsFunc(v.Whole().Flows, func(f Flow) bool { return f.Label.IsInput() && !f.Opaque })
}

// Changed applies a change to each flow in the value and its parts.
func (v *Value) Changed(change func(*Flow)) *Value {
	inParts := v.Parts != nil && len(v.Parts.origin.Flows) > 0
	if len(v.Flows) == 0 && !inParts {
		return v
	}
	c := v.Copy()
	if c.Origin = v.Origin.Changed(change); inParts {
		c.Parts = v.Parts.Each(func(part *Value) *Value { return part.Changed(change) })
	}
	return c
}

// Marked returns the value with its flows harmless for some kinds.
func (v *Value) Marked(kinds model.Kinds) *Value {
	marked := v.Changed(func(f *Flow) { f.Harmless |= kinds })
	if marked != v {
		marked.Slot = 0
	}
	return marked
}

// Join returns a value that may be either of two. One of them may be nil.
func Join(a, b *Value) *Value {
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	case a.IsConstant() && a.Constant == b.Constant && a.Text == b.Text:
		if b.Soft {
			return b
		}
		return a
	case b.outranks(a):
		a, b = b, a
	}
	joined := Value{
		Origin: a.Plus(b.Origin), Text: a.Text, Name: cmp.Or(a.Name, b.Name),
		Entity: joinEntities(a.Entity, b.Entity), Link: joinLinks(a, b), Parts: cmp.Or(a.Parts, b.Parts),
	}
	if a.Parts != nil && b.Parts != nil {
		joined.Parts = joinParts(a.Parts, b.Parts)
	}
	if a.Slot == b.Slot {
		joined.Slot = a.Slot
	}
	// Handing back the same value spares the joins of everything that holds it.
	if a.isPlainly(&joined) {
		return a
	}
	return joined.Copy()
}

// isPlainly reports whether a value is one that Join has made of it, and has nothing besides.
func (v *Value) isPlainly(joined *Value) bool {
	return !v.IsConstant() && !v.Soft && !v.Untouched && len(v.IfTrue)+len(v.IfFalse) == 0 && v.Number == 0 &&
		v.Slot == joined.Slot && v.Name == joined.Name && v.Entity == joined.Entity && v.Link == joined.Link &&
		v.Parts == joined.Parts && v.Unknown == joined.Unknown && len(v.Flows) == len(joined.Flows) &&
		(len(v.Flows) == 0 || &v.Flows[0] == &joined.Flows[0])
}

// outranks decides whose text and name serve as the hint of a joined value: that with input, or else the longer.
// The order of the two never matters.
func (v *Value) outranks(other *Value) bool {
	rank := func(v *Value) (rank int) {
		for _, sign := range []bool{v.Constant != ANull, v.HasInput(), len(v.Flows) > 0, v.Name != "" &&
			v.Name[0] == '@'} {
			if rank *= 2; sign {
				rank++
			}
		}
		return rank
	}
	return cmp.Or(rank(v)-rank(other), len(v.Text)-len(other.Text), cmp.Compare(v.Text, other.Text),
		cmp.Compare(v.Name, other.Name)) > 0
}

// JoinAll joins any number of values.
func JoinAll(values []*Value) (joined *Value) {
	for _, v := range values {
		joined = Join(joined, v)
	}
	return cmp.Or(joined, Harmless)
}
