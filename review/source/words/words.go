// Package words splits names into the words that they are made of.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the lower-case words of a name or a text. A word ends at anything but a letter, and
// where the case changes: "parseHTTPHeader_v2" gives parse, http, header and v.
func Split(name string) (words []string) {
	start, previous := 0, ' '
	for at, r := range name {
		inWord := unicode.IsLetter(previous)
		startsWord := unicode.IsUpper(r) && (unicode.IsLower(previous) || startsLowerCase(name[at+utf8.RuneLen(r):]))
		if inWord && (startsWord || !unicode.IsLetter(r)) {
			words, inWord = append(words, strings.ToLower(name[start:at])), false
		}
		if !inWord {
			start = at
		}
		previous = r
	}
	if unicode.IsLetter(previous) {
		words = append(words, strings.ToLower(name[start:]))
	}
	return words
}

// Has reports whether one of a name's words is among some lower-case ones.
func Has(name string, wanted ...string) bool {
	return slices.ContainsFunc(Split(name), func(word string) bool { return slices.Contains(wanted, word) })
}

func startsLowerCase(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}
