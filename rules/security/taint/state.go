package taint

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// state is what holds at one point of a function. The zero value is a point that is never reached.
type state struct {
	reached bool
	// slots holds the variables' values; frame.slots says which is which.
	slots []*value
	// checked holds what the tests on the way here have proved.
	checked []check
}

// check says that the input with a key, and its parts, are harmless for some kinds.
type check struct {
	key   string
	kinds catalog.Kinds
}

const mostChecks = 32

func (s state) clone() state {
	s.slots = slices.Clone(s.slots)
	return s
}

// joined returns the state where two paths meet. It may reuse the first one's memory.
func (s state) joined(other state) state {
	if !other.reached {
		return s
	}
	if !s.reached {
		return other.clone()
	}
	for len(s.slots) < len(other.slots) {
		s.slots = append(s.slots, nil)
	}
	for i, mine := range s.slots {
		var theirs *value
		if i < len(other.slots) {
			theirs = other.slots[i]
		}
		if s.slots[i] = join(mine, theirs); (mine == nil) != (theirs == nil) {
			s.slots[i] = s.slots[i].softened()
		}
	}
	s.checked = common(s.checked, other.checked)
	return s
}

// assume applies what a test has proved to the variables, and keeps it for input that is read later.
func (s *state) assume(checks []check) {
	if len(checks) == 0 {
		return
	}
	for i, v := range s.slots {
		if v != nil {
			s.slots[i] = v.checked(checks)
		}
	}
	s.checked = slices.Clip(s.checked[max(0, len(s.checked)-mostChecks):])
	for _, c := range checks {
		if !slices.Contains(s.checked, c) {
			s.checked = append(s.checked, c)
		}
	}
}

func (v *value) checked(checks []check) *value {
	gains := func(f flow) catalog.Kinds { return provedOf(f.key, checks) &^ f.harmless }
	if len(checks) == 0 || !slices.ContainsFunc(v.whole().flows, func(f flow) bool { return gains(f) != 0 }) {
		return v
	}
	return v.changed(func(f *flow) { f.harmless |= gains(*f) })
}

func provedOf(key string, checks []check) (kinds catalog.Kinds) {
	for _, c := range checks {
		if rest, found := strings.CutPrefix(key, c.key); found && (rest == "" || rest[0] == '.') {
			kinds |= c.kinds
		}
	}
	// Text that starts with a quote and has none inside is a literal, even to eval.
	if kinds&catalog.Unquoted != 0 && kinds&catalog.XPath != 0 {
		kinds |= catalog.Code
	}
	return kinds
}

// common returns what two lists of checks both prove.
func common(a, b []check) (both []check) {
	// Paths share what was proved before they parted.
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	both = slices.Clip(a[:shared])
	if shared == len(a) || shared == len(b) {
		return both
	}
	for _, c := range slices.Concat(a[shared:], b[shared:]) {
		if c.kinds = provedOf(c.key, a) & provedOf(c.key, b); c.kinds != 0 && !slices.Contains(both, c) {
			both = append(both, c)
		}
	}
	return both
}

// checksOn says that the input in a value is harmless for some kinds.
func checksOn(v *value, kinds catalog.Kinds) (checks []check) {
	for _, f := range v.whole().flows {
		// A check on the host of an address is a check on where the address leads.
		if address, isHost := strings.CutSuffix(f.key, "."+hostPart); isHost {
			checks = append(checks, check{address, kinds & catalog.URL})
		}
		checks = append(checks, check{f.key, kinds})
	}
	return checks
}

const hostPart = "<host>"
