package value

import (
	"slices"

	"github.com/vetdiff/vetdiff/rules/security/model"
)

// State is what holds at one point of a function. The zero value is a point that is never reached.
type State struct {
	Reached bool
	// Checked holds what the tests on the way here have proved.
	Checked []Check
	// slots holds the variables' values, by ir.Variable.Slot.
	slots []*Value
}

// MostChecks is how many checks are kept for input that is read later. The variables keep what all of them proved.
const MostChecks = 64

// Get returns a variable's value, or nil if it has none yet.
func (s *State) Get(slot int) *Value {
	if slot >= len(s.slots) {
		return nil
	}
	return s.slots[slot]
}

// Set gives a variable a value.
func (s *State) Set(slot int, v *Value) {
	for len(s.slots) <= slot {
		s.slots = append(s.slots, nil)
	}
	s.slots[slot] = v
}

// Size is the number of variables, on which the cost of copying and joining depends.
func (s *State) Size() int { return len(s.slots) }

// Clone returns a state that can be changed apart from this one.
func (s *State) Clone() State {
	return State{Reached: s.Reached, Checked: s.Checked, slots: slices.Clone(s.slots)}
}

// Join makes this the state where its path and another meet.
func (s *State) Join(other State) {
	if !other.Reached {
		return
	}
	if !s.Reached {
		*s = other.Clone()
		return
	}
	for len(s.slots) < len(other.slots) {
		s.slots = append(s.slots, nil)
	}
	for i, mine := range s.slots {
		if theirs := other.Get(i); mine != theirs {
			if s.slots[i] = Join(mine, theirs); mine == nil || theirs == nil {
				s.slots[i] = s.slots[i].Softened()
			}
		}
	}
	s.Checked = Common(s.Checked, other.Checked)
}

// Assume applies what a test has proved to the variables, and keeps it for input that is read later.
func (s *State) Assume(checks []Check) {
	if len(checks) == 0 {
		return
	}
	for i, v := range s.slots {
		if v != nil {
			s.slots[i] = v.Checked(checks)
		}
	}
	s.Checked = slices.Clip(s.Checked[max(0, len(s.Checked)-MostChecks):])
	for _, c := range checks {
		if !slices.Contains(s.Checked, c) {
			s.Checked = append(s.Checked, c)
		}
	}
}

// Covers reports whether another round of a loop would learn nothing: no variable has gained input since an earlier
// state, or stopped being the constant that it was.
func (s *State) Covers(later *State) bool {
	for i, now := range later.slots {
		before := s.Get(i)
		switch {
		case now == before || now == nil:
		case before == nil && len(now.Whole().Flows) > 0:
			return false
		case before != nil && (before.IsConstant() && !before.Soft && !now.IsConstant() || gainsDanger(before, now)):
			return false
		}
	}
	return true
}

func gainsDanger(before, now *Value) bool {
	had := before.Whole()
	return len(now.Functions()) > len(before.Functions()) || slices.ContainsFunc(now.Whole().Flows, func(f Flow) bool {
		return f.Label != model.Deferred && !slices.ContainsFunc(had.Flows, func(old Flow) bool {
			return old.Slot == f.Slot && old.Label == f.Label && old.Harmless&^f.Harmless&model.Flows == 0
		})
	})
}
