package taint

import "github.com/vetdiff/vetdiff/rules/security/catalog"

// Parsing is most of the cost, so a name that another file may define is at first left unread. A value
// made from it remembers the name. If that value meets input or a sink, the name is needed, and the
// entry runs again with it looked up.

// nameSet is a set of such names. Past 64, some share a bit, which only means that more is read.
type nameSet uint64

type demand struct {
	bits map[string]nameSet
	// needed holds the names that this run has asked for, and granted those that are looked up.
	needed, granted nameSet
}

// unread returns the value of a name that is not to be looked up yet, or else nil.
func (f *frame) unread(name string) *value {
	if !f.mayLoad() {
		return unknown.named(name)
	}
	bit, known := f.bits[name]
	if !known {
		bit = 1 << (len(f.bits) % 64)
		f.bits[name] = bit
	}
	if f.granted&bit != 0 {
		return nil
	}
	return &value{origin: origin{unknown: catalog.Flows, foreign: bit}, text: catalog.Hole, name: name}
}

// mayLoad reports whether the frame is near enough to the analysed file to read a further one.
func (f *frame) mayLoad() bool {
	return f.files < f.MaxFiles && (f.hasInput || f.files < maxPlainFiles)
}

// need asks for the names that a value is made from.
func (d *demand) need(v *value) { d.needed |= v.whole().foreign }

// needFor does so if another value holds input.
func (d *demand) needFor(input, other *value) {
	if input.carriesInput() {
		d.need(other)
	}
}

// isStale reports whether a value was made before one of its names was granted.
func (d *demand) isStale(v *value) bool { return v.whole().foreign&d.granted != 0 }

// grant reports whether the run has asked for anything new. What was worked out without it is then forgotten.
func (a *analysis) grant(spent int) bool {
	if a.needed&^a.granted == 0 || a.err != nil {
		return false
	}
	// Once running again costs more than parsing, all is granted.
	const costlyEntry = 5000
	if a.granted |= a.needed; spent > costlyEntry {
		a.granted = ^nameSet(0)
	}
	clear(a.outer)
	clear(a.summaries)
	return true
}
