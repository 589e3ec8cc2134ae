// Package backtrack tells how the time to match a regular expression can grow on an engine that backtracks.
//
// The pattern becomes an automaton with one state for each character that it reads. The time is exponential if a state
// can return to itself in two ways on the same text, as in (a+)+$. It is polynomial if the same text can loop in one
// state, lead on to another and loop there, as in \d*\d+$. Either matters only if the match can still fail afterwards.
package backtrack

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Growth is how the time grows with the length of the text, at worst.
type Growth uint8

// The growths. A pattern that is not understood counts as Linear.
const (
	Linear Growth = iota
	Polynomial
	Exponential
	// Unjudged is that of a pattern which repeats something, and is too large to analyse.
	Unjudged
)

// mostStates is the size of the largest automaton that is analysed.
const mostStates = 64

type question struct {
	pattern  string
	anchored bool
}

var answers sync.Map

// Analyse judges a pattern. If it is anchored, it is tried only at the start of the text.
func Analyse(pattern string, anchored bool) Growth {
	if !strings.ContainsAny(pattern, "*+{") {
		return Linear
	}
	if known, found := answers.Load(question{pattern, anchored}); found {
		return known.(Growth)
	}
	growth := Linear
	if tree, err := syntax.Parse(translate(pattern), syntax.Perl); err == nil {
		switch a := build(tree, anchored); {
		case a == nil && hasLoop(tree):
			growth = Unjudged
		case a == nil:
		case a.isExponential():
			growth = Exponential
		case a.isPolynomial():
			growth = Polynomial
		}
	}
	answers.Store(question{pattern, anchored}, growth)
	return growth
}

// hasLoop reports whether a pattern repeats something without a bound. Otherwise its time cannot grow.
func hasLoop(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpStar || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat && tree.Max < 0 ||
		slices.ContainsFunc(tree.Sub, hasLoop)
}

// translate respells a pattern for Go's parser. What that has no form for, such as a look-ahead or a possessive
// repetition, stays and makes the parse fail: those are also what authors use to stop backtracking.
func translate(pattern string) string {
	if strings.Contains(pattern, "(?x)") {
		return "(?x)"
	}
	var translated strings.Builder
	inClass := false
	for at := 0; at < len(pattern); at++ {
		switch rest := pattern[at:]; {
		case strings.HasPrefix(rest, `\u`) && len(rest) >= 6 && rest[2] != '{':
			translated.WriteString(`\x{` + rest[2:6] + `}`)
			at += 5
		case strings.HasPrefix(rest, `\Z`):
			translated.WriteString(`\z`)
			at++
		case rest[0] == '\\' && len(rest) > 1:
			translated.WriteString(rest[:2])
			at++
		case strings.HasPrefix(rest, "(?:"):
			// The parser merges nested repetitions unless a capture stands between them.
			translated.WriteString("(")
			at += 2
		case rest[0] == '|' && !inClass:
			// It also merges choices of one character each, which hides that they overlap.
			translated.WriteString("|()")
		default:
			inClass = rest[0] == '[' || inClass && rest[0] != ']'
			translated.WriteByte(rest[0])
		}
	}
	return translated.String()
}
