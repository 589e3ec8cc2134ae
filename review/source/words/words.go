// Package words splits names into the words that they are made of.
package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the lower-case words of a name or a text. A word ends at anything but a letter, and
// where the case changes: "parseHTTPHeader_v2" gives parse, http, header and v.
func Split(name string) []string {
	const usualCount = 4
	words := make([]string, 0, usualCount)
	for word := range asWritten(name) {
		words = append(words, strings.ToLower(word))
	}
	return words
}

// Has reports whether one of a name's words is among some lower-case ones.
func Has(name string, wanted ...string) bool {
	for word := range asWritten(name) {
		isWord := func(each string) bool { return len(each) == len(word) && strings.EqualFold(each, word) }
		if slices.ContainsFunc(wanted, isWord) {
			return true
		}
	}
	return false
}

func asWritten(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, ' '
		for at, r := range name {
			inWord := unicode.IsLetter(previous)
			startsWord := unicode.IsUpper(r) &&
				(unicode.IsLower(previous) || startsLowerCase(name[at+utf8.RuneLen(r):]))
			if inWord && (startsWord || !unicode.IsLetter(r)) {
				if inWord = false; !yield(name[start:at]) {
					return
				}
			}
			if !inWord {
				start = at
			}
			previous = r
		}
		if unicode.IsLetter(previous) {
			yield(name[start:])
		}
	}
}

func startsLowerCase(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}
