// Package judge says how much a value looks like a secret, knowing nothing of where it stands.
package judge

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/internal/substring"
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
	// Label is words and a number, joined as the names of resources are. Some people make passwords so too.
	Label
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
	if len(value) < Shortest || isSealed(value) {
		return Harmless
	}
	value = value[:min(len(value), sample)]
	seen := ascii.Of(value)
	if isDrawnFromAllKeys(value, seen) {
		return Random
	}
	if seen&(ascii.Foreign|ascii.Space) != 0 {
		return gradeLoose(value, seen)
	}
	if seen&ascii.Alnum == 0 || isSlot(value) || isNotation(value) || IsPlaceholder(value) {
		return Harmless
	}
	if IsUUID(value) {
		return UUID
	}
	return gradeLetters(value, seen)
}

// isDrawnFromAllKeys recognises a long value from a generator that draws every symbol, spaces and brackets too.
// Such a value holds by chance what looks like a template, a path or a sentence.
func isDrawnFromAllKeys(value []byte, seen ascii.Class) bool {
	const shortest, fewestSymbols = 32, 6
	if len(value) < shortest || seen&(ascii.Foreign|ascii.LineBreak) != 0 || variety(seen) < 4 ||
		distinctSymbols(value) < fewestSymbols {
		return false
	}
	return bytes.Count(value, []byte(" "))*8 < len(value) && wordiness(value) < -8 && !IsPlaceholder(value) &&
		!substring.AnyIn(string(value), "a-z", "A-Z", "0-9", "(?:", "://", `\x`, "ENC[", "$argon2")
}

func gradeLetters(value []byte, seen ascii.Class) Grade {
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
	case len(value) >= 16 && hasDigits && ascii.Hex.Holds(value), len(value) >= 20 && hasDigits &&
		ascii.Alnum.Holds(value) && bits <= -8:
		return Random
	case bits <= -16 && (len(value) >= 16 || len(value) >= 12 && variety(seen) >= 3):
		return Random
	}
	return gradeHumanMade(value, seen, bits)
}

func gradeHumanMade(value []byte, seen ascii.Class, bits float64) Grade {
	// A password that meets a strict policy is in use, even if it is made around a word like "admin".
	const policyLength = 13
	lowered := strings.ToLower(string(value))
	switch {
	case substring.AnyIn(lowered, madeUpWords...), namesItself(lowered) &&
		(variety(seen) < 4 || len(value) < policyLength):
		return Harmless
	case bits < 0:
		return Scrambled
	case seen&ascii.Digit == 0 || len(value) < 7:
		return Words
	case isLabel(value, seen):
		return Label
	}
	return Chosen
}

// isLabel recognises names such as "tls-cert-2024", "prod/db/2" and "VisitedV2".
func isLabel(value []byte, seen ascii.Class) bool {
	stem := bytes.TrimRight(value, "0123456789")
	if len(value)-len(stem) == 1 && bytes.HasSuffix(stem, []byte("V")) {
		return true
	}
	joints := len(bytes.FieldsFunc(value, func(r rune) bool { return !ascii.Alnum.Has(byte(r)) })) - 1
	return joints >= 2 && seen&ascii.Symbol == 0 && (seen&ascii.Upper == 0 || seen&ascii.Lower == 0)
}

// gradeLoose grades a value with spaces or characters beyond ASCII. Nearly all are prose, so only plain randomness
// counts.
func gradeLoose(value []byte, seen ascii.Class) Grade {
	if !mayBeLooseSecret(value, seen) {
		return Harmless
	}
	visible := slices.DeleteFunc(bytes.Clone(value), func(c byte) bool { return !ascii.Visible.Has(c) })
	opening := value[:min(len(value), len(value)/2+1)]
	if len(visible)*8 >= len(value)*7 && wordiness(visible) <= -32 && wordiness(opening) < 0 &&
		Value(visible) == Random {
		return Random
	}
	return Harmless
}

func mayBeLooseSecret(value []byte, seen ascii.Class) bool {
	return len(value) >= 20 && seen&ascii.Digit != 0 && seen&ascii.Upper != 0 && seen&ascii.Lower != 0 &&
		seen&ascii.LineBreak == 0
}

// Plain is a quick test that most values in code meet. No plain value is graded above Words.
func Plain(value []byte) bool {
	value = value[:min(len(value), sample)]
	seen := ascii.Of(value)
	if seen&(ascii.Foreign|ascii.Space) != 0 {
		return !mayBeLooseSecret(value, seen)
	}
	return len(value) < Shortest || seen&ascii.Digit == 0 && wordiness(value) >= 0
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
