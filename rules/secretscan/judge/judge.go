// Package judge says how much a value looks like a secret, knowing nothing of where it stands.
package judge

import (
	"bytes"
	"strings"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// Grade is what a value looks like, in rising order of evidence.
type Grade uint8

// The grades.
const (
	// Harmless is a reference, placeholder, hash, path, sentence or published example.
	Harmless Grade = iota
	// Words is one or more plain words, or a number.
	Words
	// Chosen is words with digits, as people make passwords.
	Chosen
	// UUID is usually an identifier, though some services issue them as keys.
	UUID
	// Scrambled is no word, but too short for certainty.
	Scrambled
	// Random came from a generator.
	Random
)

const (
	// Shortest is the length below which every value is harmless.
	Shortest = 4
	// Only so much of a long value is weighed.
	sample = 256
)

// Value grades a literal, given without its quotes.
func Value(value []byte) Grade {
	if len(value) < Shortest {
		return Harmless
	}
	value = value[:min(len(value), sample)]
	seen := ascii.Of(value)
	if seen&(ascii.Foreign|ascii.Space) != 0 || seen&ascii.Alnum == 0 || isSlot(value) || isNotation(value) || IsPlaceholder(value) {
		return Harmless
	}
	if IsUUID(value) {
		return UUID
	}
	bits, hasDigits := wordiness(value), seen&ascii.Digit != 0
	if variety(seen) == 4 {
		bits -= switchCost * float64(distinctSymbols(value))
	}
	switch {
	// A generator that draws symbols too will now and then draw a pair that looks like syntax.
	case bits > -20 && looksLikeCode(value):
		return Harmless
	case len(value) >= 16 && seen == ascii.Digit:
		return Scrambled
	case seen&ascii.Letter == 0:
		return Words
	case len(value) >= 16 && hasDigits && ascii.Hex.Holds(value), len(value) >= 20 && hasDigits && ascii.Alnum.Holds(value) && bits <= -8:
		return Random
	case bits <= -16 && (len(value) >= 16 || len(value) >= 12 && variety(seen) >= 3):
		return Random
	case bits < 0 && !namesItself(value):
		return Scrambled
	case hasDigits && len(value) >= 7 && !namesItself(value):
		return Chosen
	case namesItself(value):
		return Harmless
	}
	return Words
}

// Plain is a quick test that most values in code meet. No plain value is graded above Words.
func Plain(value []byte) bool {
	value = value[:min(len(value), sample)]
	seen := ascii.Of(value)
	return len(value) < Shortest || seen&(ascii.Foreign|ascii.Space) != 0 || seen&ascii.Digit == 0 && wordiness(value) >= 0
}

// Generated reports whether the variable part of a provider's token could have come from its generator.
func Generated(body []byte) bool {
	body = body[:min(len(body), sample)]
	return !IsPlaceholder(body) && wordiness(body) < 12
}

func distinctSymbols(value []byte) (count int) {
	for i, c := range value {
		// Brackets and the marks that open a variable come in templates too.
		if ascii.Symbol.Has(c) && bytes.IndexByte(value, c) == i && strings.IndexByte("${}[]():", c) < 0 {
			count++
		}
	}
	return count
}

// variety counts how many of small letters, capitals, digits and symbols there are.
func variety(seen ascii.Class) (count int) {
	for _, class := range [...]ascii.Class{ascii.Lower, ascii.Upper, ascii.Digit, ascii.Symbol | ascii.PlusSlash} {
		if seen&class != 0 {
			count++
		}
	}
	return count
}

// IsUUID reports whether the value is five groups of hex digits in a UUID's lengths.
func IsUUID(value []byte) bool {
	return len(value) == 36 && (ascii.Hex | ascii.Hyphen).Holds(value) && bytes.Count(value, []byte("-")) == 4 &&
		value[8] == '-' && value[13] == '-' && value[18] == '-' && value[23] == '-'
}
