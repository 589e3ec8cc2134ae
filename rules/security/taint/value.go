package taint

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// value is what is known of an expression's result. It is never changed once it is shared.
type value struct {
	origin
	constant constant
	// text is a constant's text, or else what is known of a string, with catalog.Hole for the rest.
	text   string
	number int64
	// soft marks a constant that other code may change. It decides no branch.
	soft bool
	// name is the path by which the catalog knows the value.
	name string
	// parts is set for a collection or an object whose members are known.
	parts *parts
	// entity is set for a function, class, instance or module of the project.
	entity *entity
	// ifTrue and ifFalse are what a test of the value proves.
	ifTrue, ifFalse []check
}

// origin says where a value may have come from. The zero value means "from the program's own text".
type origin struct {
	flows []flow
	// unknown holds the kinds for which the value has parts of unknown origin that nothing has made harmless.
	unknown catalog.Kinds
	// foreign holds the names in it of which more could be learned from another file.
	foreign nameSet
	// passedIn says that an unknown caller supplies some of it.
	passedIn bool
}

// flow is one piece of request input in a value.
type flow struct {
	// key names the input and the members taken from it, so that a check on one is not a check on all.
	key      string
	harmless catalog.Kinds
	// guessed says that only convention makes it input, and opaque that it went through code that cannot be read.
	guessed, opaque bool
	last            *step
}

// step is one stop of a flow, linked to the one before.
type step struct {
	unit   *unit
	node   *ast.Node
	action action
	before *step
}

type action uint8

const (
	entered action = iota
	stored
	passed
	returned
)

type constant uint8

const (
	notConstant constant = iota
	aText
	aNumber
	aBoolean
	aNull
)

// entity is something that the project defines.
type entity struct {
	unit *unit
	// node is a Function, a Class or a Module; it is nil for a folder.
	node *ast.Node
	// path is the dotted name of a Python package, or the folder of a Go package.
	path     string
	instance bool
	// outer is the frame that a function was made in, and self what a method is bound to.
	outer *frame
	self  *value
}

const (
	mostFlows = 8
	mostText  = 400
	mostName  = 200
)

var (
	// harmless is a value that no attacker controls, and unknown one that nothing is known of.
	harmless = &value{text: catalog.Hole}
	unknown  = &value{origin: origin{unknown: catalog.Flows}, text: catalog.Hole}
	null     = &value{constant: aNull, text: "null"}
)

func textValue(text string) *value {
	if len(text) > mostText {
		return &value{text: text[:mostText] + catalog.Hole}
	}
	return &value{constant: aText, text: text}
}

func numberValue(number int64) *value {
	return &value{constant: aNumber, number: number, text: strconv.FormatInt(number, 10)}
}

func booleanValue(truth bool) *value {
	return &value{constant: aBoolean, text: strconv.FormatBool(truth)}
}

func madeOf(o origin) *value { return &value{origin: o, text: catalog.Hole} }

func (v *value) copy() *value {
	c := *v
	return &c
}

func (v *value) named(name string) *value {
	c := v.copy()
	c.name = name[max(0, len(name)-mostName):]
	return c
}

func (v *value) softened() *value {
	if v.soft || v.constant == notConstant {
		return v
	}
	c := v.copy()
	c.soft = true
	return c
}

// truth returns how a test of the value comes out, if that is certain.
func (v *value) truth() (truth, certain bool) {
	switch {
	case v.constant == notConstant || v.soft:
		return false, false
	case v.constant == aText:
		return v.text != "", true
	}
	return v.text != "0" && v.text != "false" && v.text != "null", true
}

// whole returns the origin of the value with all that it holds.
func (v *value) whole() origin {
	if v.parts == nil {
		return v.origin
	}
	return v.plus(v.parts.summary)
}

func (v *value) carriesInput() bool {
	return len(v.flows) > 0 || v.name == catalog.Request || v.name == "@context" || v.parts != nil && v.parts.holdsInput
}

// isPlainInput is false for a value that was only looked up by input, or made from it by unknown code.
func (v *value) isPlainInput() bool {
	return slices.ContainsFunc(v.whole().flows, func(f flow) bool { return !f.opaque })
}

func (o origin) plus(other origin) origin {
	o.unknown, o.foreign, o.passedIn = o.unknown|other.unknown, o.foreign|other.foreign, o.passedIn || other.passedIn
	if len(o.flows) == 0 {
		o.flows = other.flows
		return o
	}
	for _, added := range other.flows {
		switch at := slices.IndexFunc(o.flows, func(f flow) bool { return f.key == added.key }); {
		case at < 0 && len(o.flows) < mostFlows:
			o.flows = append(slices.Clip(o.flows), added)
		case at < 0:
			// With no room left, the last flow stands for this one too, if this one can do more harm.
			at = mostFlows - 1
			fallthrough
		default:
			if old := o.flows[at]; old.harmless&^added.harmless != 0 || old.opaque && !added.opaque {
				added.harmless &= old.harmless
				o.flows = slices.Clone(o.flows)
				o.flows[at] = added
			}
		}
	}
	return o
}

func (o origin) changed(change func(*flow)) origin {
	o.flows = slices.Clone(o.flows)
	for i := range o.flows {
		change(&o.flows[i])
	}
	return o
}

func (o origin) harmlessFor(kinds catalog.Kinds) origin {
	if kinds == catalog.Flows {
		return origin{}
	}
	o.unknown &^= kinds
	return o.changed(func(f *flow) { f.harmless |= kinds })
}

// selected gives the origin of a part of the value.
func (o origin) selected(part string) origin {
	return o.changed(func(f *flow) {
		if f.harmless&catalog.OwnAddress != 0 && !catalog.KeepsHost(part) {
			f.harmless &^= catalog.OwnAddress | catalog.URL
		}
		if len(f.key) < mostName {
			f.key += "." + part
		}
	})
}

// changed applies a change to each flow in the value and its parts.
func (v *value) changed(change func(*flow)) *value {
	if len(v.whole().flows) == 0 {
		return v
	}
	c := v.copy()
	c.origin = v.origin.changed(change)
	if v.parts != nil {
		c.parts = v.parts.each(func(part *value) *value { return part.changed(change) })
	}
	return c
}

func (v *value) harmlessFor(kinds catalog.Kinds) *value {
	return v.changed(func(f *flow) { f.harmless |= kinds })
}

// join returns a value that may be either of two. One of them may be nil.
func join(a, b *value) *value {
	switch {
	case a == b || b == nil:
		return a
	case a == nil:
		return b
	case a.constant != notConstant && a.constant == b.constant && a.text == b.text:
		if b.soft {
			return b
		}
		return a
	}
	// Of two texts, one serves as a hint of the shape: the one with input, or else the longer.
	if len(b.flows) > 0 && len(a.flows) == 0 || a.constant == aNull || len(a.flows) == len(b.flows) && len(b.text) > len(a.text) && b.constant != aNull {
		a, b = b, a
	}
	joined := &value{origin: a.plus(b.origin), text: a.text, name: cmp.Or(a.name, b.name), entity: cmp.Or(a.entity, b.entity)}
	if joined.parts = cmp.Or(a.parts, b.parts); a.parts != nil && b.parts != nil {
		joined.parts = joinParts(a.parts, b.parts)
	}
	return joined
}
