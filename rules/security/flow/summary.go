package flow

import (
	"slices"
	"strconv"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Summary is what a function does with arguments of one shape. Its flows with a slot stand for the arguments' own.
type Summary struct {
	// Result is nil if the function is not known to return.
	Result *value.Value
	// OnReturn is what is proved once it returns, and IfTrue and IfFalse what is if its result tests so.
	OnReturn, IfTrue, IfFalse []value.Check
	// Reaches holds the sinks that the arguments reach.
	Reaches []Reach
	// Self, Parameters and Captured hold what it leaves in its object, its arguments and the variables around it.
	// An entry is nil if it leaves nothing there.
	Self       *value.Value
	Parameters []*value.Value
	Captured   []value.Binding
	// Findings holds what it finds whatever the slots hold.
	Findings []Finding
	// TakesInput says that a framework passes input to the entry, and TakesOthers that it has parameters for other
	// data.
	TakesInput, TakesOthers bool
	// Stores holds the fields of records that it writes request input to.
	Stores []StoredField

	// seen holds the effects of this and the earlier rounds of a cycle, and grew says whether this one added any.
	seen Effects
	grew bool
}

// StoredField is request input that is written to a database.
type StoredField struct {
	Name string
	Flow value.Flow
}

// Reach is a flow that arrives at a sink.
type Reach struct {
	Flow value.Flow
	Sink *Sink
}

// Sink is one argument of a call or an assignment that a row describes.
type Sink struct {
	Row      *model.Row
	Function *ir.Function
	Node     *ir.Node
	// Text is the shape of the argument.
	Text string
	// IsCollection says that the argument is one, and IsDoubted that the row's doubt holds.
	IsCollection, IsDoubted bool
}

// mostKeys is how many parts of one argument are told apart at one sink.
const mostKeys = 3

// addReach keeps a summary's size proportional to its sinks, however many ways lead to each.
func (s *Summary) addReach(added Reach) {
	same := 0
	for i := range s.Reaches {
		old := &s.Reaches[i]
		if old.Sink.Node != added.Sink.Node || old.Sink.Row != added.Sink.Row || old.Flow.Slot != added.Flow.Slot {
			continue
		}
		if same++; old.Flow.Key != added.Flow.Key && same < mostKeys {
			continue
		}
		if old.Flow.Key != added.Flow.Key {
			old.Flow.Key = slotKey(added.Flow.Slot)
		}
		if certaintyOf(added) > certaintyOf(*old) {
			added.Flow.Key = old.Flow.Key
			*old = added
		}
		return
	}
	s.Reaches = append(s.Reaches, added)
}

func slotKey(slot int32) string { return "$" + strconv.Itoa(int(slot)) }

func (s *Summary) addFinding(added Finding) {
	switch at := slices.IndexFunc(s.Findings, added.sameAs); {
	case at < 0:
		s.Findings = append(s.Findings, added)
	case added.Certainty > s.Findings[at].Certainty:
		s.Findings[at] = added
	}
}

// absorb makes the summary hold all that an earlier round of its cycle did, and notes whether it holds more.
// A program has only so many effects, so the rounds end.
func (s *Summary) absorb(earlier *Summary) {
	for _, reach := range earlier.Reaches {
		s.addReach(reach)
	}
	for _, found := range earlier.Findings {
		s.addFinding(found)
	}
	s.seen = s.effects()
	s.grew = earlier.seen == nil || s.seen.Exceed(earlier.seen)
	for effect, dangers := range earlier.seen {
		s.seen[effect] |= dangers
	}
}
