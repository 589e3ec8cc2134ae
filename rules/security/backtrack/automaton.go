package backtrack

import (
	"iter"
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode"
)

// states is a set of states.
type states uint64

func (s states) has(state int) bool { return s>>state&1 != 0 }

func (s states) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(bits.TrailingZeros64(uint64(s))); s &= s - 1 {
		}
	}
}

// characters is a set of them: a bit for each of ASCII, and one for each of 64 bands of the rest.
type characters [3]uint64

func (c *characters) add(low, high rune) {
	for r := low; r <= min(high, unicode.MaxASCII); r++ {
		c[r>>6] |= 1 << (r & 63)
	}
	for band := min(max(low, 128)>>8, 63); high > unicode.MaxASCII && band <= min(high>>8, 63); band++ {
		c[2] |= 1 << band
	}
}

func (c characters) and(other characters) characters {
	return characters{c[0] & other[0], c[1] & other[1], c[2] & other[2]}
}

// automaton is a position automaton: a state is entered by reading one of its characters.
type automaton struct {
	reads []characters
	// next holds each state's successors, and twice those that it reaches in two ways.
	next, twice []states
	// accepting holds the states after which the match succeeds, whatever follows.
	accepting states
	tooLarge  bool
}

// fragment is what a piece of a pattern adds. Its "sure" parts hold even if an assertion such as $ fails.
type fragment struct {
	first, last, sureLast states
	empty, sureEmpty      bool
}

// build returns nil for a pattern that is too large.
func build(tree *syntax.Regexp, anchored bool) *automaton {
	a := &automaton{}
	whole := a.add(tree)
	// A search starts again at each position, which is like a loop over any character before the pattern.
	if !anchored && !startsAnchored(tree) {
		whole = a.concat(a.add(&syntax.Regexp{Op: syntax.OpStar, Sub: []*syntax.Regexp{{Op: syntax.OpAnyChar}}}), whole)
	}
	if a.accepting = whole.sureLast; a.tooLarge {
		return nil
	}
	return a
}

func startsAnchored(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpBeginText, syntax.OpBeginLine, syntax.OpWordBoundary:
		return true
	case syntax.OpConcat, syntax.OpCapture:
		return startsAnchored(tree.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(choice *syntax.Regexp) bool { return !startsAnchored(choice) })
	}
	return false
}

func (a *automaton) state(ranges ...rune) fragment {
	if len(a.reads) == mostStates {
		a.tooLarge = true
		return fragment{}
	}
	var reads characters
	for pair := range slices.Chunk(ranges, 2) {
		reads.add(pair[0], pair[1])
	}
	only := states(1) << len(a.reads)
	a.reads, a.next, a.twice = append(a.reads, reads), append(a.next, 0), append(a.twice, 0)
	return fragment{first: only, last: only, sureLast: only}
}

func (a *automaton) link(from, to states) {
	for state := range from.all() {
		a.twice[state] |= a.next[state] & to
		a.next[state] |= to
	}
}

func (a *automaton) concat(left, right fragment) fragment {
	a.link(left.last, right.first)
	joined := fragment{left.first, right.last, right.sureLast, left.empty && right.empty, left.sureEmpty &&
		right.sureEmpty}
	if left.empty {
		joined.first |= right.first
	}
	if right.empty {
		joined.last |= left.last
	}
	if right.sureEmpty {
		joined.sureLast |= left.sureLast
	}
	return joined
}

func (a *automaton) add(tree *syntax.Regexp) fragment {
	whole := fragment{empty: true, sureEmpty: true}
	switch tree.Op {
	case syntax.OpLiteral:
		for _, r := range tree.Rune {
			other := r
			if tree.Flags&syntax.FoldCase != 0 {
				other = unicode.SimpleFold(r)
			}
			whole = a.concat(whole, a.state(r, r, other, other))
		}
	case syntax.OpCharClass:
		return a.state(tree.Rune...)
	case syntax.OpAnyChar:
		return a.state(0, unicode.MaxRune)
	case syntax.OpAnyCharNotNL:
		return a.state(0, '\n'-1, '\n'+1, unicode.MaxRune)
	case syntax.OpConcat, syntax.OpCapture:
		for _, piece := range tree.Sub {
			whole = a.concat(whole, a.add(piece))
		}
	case syntax.OpAlternate:
		whole = fragment{}
		for _, choice := range tree.Sub {
			f := a.add(choice)
			whole.first, whole.last, whole.sureLast = whole.first|f.first, whole.last|f.last, whole.sureLast|f.sureLast
			whole.empty, whole.sureEmpty = whole.empty || f.empty, whole.sureEmpty || f.sureEmpty
		}
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return a.repeat(tree)
	case syntax.OpEmptyMatch:
	default:
		whole.sureEmpty = false // an assertion
	}
	return whole
}

// repeat spells out the first few copies that a count demands. A bounded repetition is no loop.
func (a *automaton) repeat(tree *syntax.Regexp) fragment {
	const mostCopies = 4
	least, most := tree.Min, tree.Max
	switch tree.Op {
	case syntax.OpStar:
		least, most = 0, -1
	case syntax.OpPlus:
		least, most = 1, -1
	case syntax.OpQuest:
		least, most = 0, 1
	}
	whole := fragment{empty: true, sureEmpty: true}
	for range min(least, mostCopies) - 1 {
		whole = a.concat(whole, a.add(tree.Sub[0]))
	}
	last := a.add(tree.Sub[0])
	if most < 0 {
		a.link(last.last, last.first)
	}
	if least == 0 {
		last.empty, last.sureEmpty = true, true
	}
	return a.concat(whole, last)
}
