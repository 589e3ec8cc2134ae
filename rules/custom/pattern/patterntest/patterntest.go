// Package patterntest lets a test mark in a text what a pattern must match, between « and ».
package patterntest

import (
	"strings"

	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// Unmark returns the text without its marks, and the pieces that they enclose.
func Unmark(marked string) (text string, pieces []string) {
	for _, rest := range strings.Split(marked, "«")[1:] {
		piece, _, _ := strings.Cut(rest, "»")
		pieces = append(pieces, piece)
	}
	return strings.NewReplacer("«", "", "»", "").Replace(marked), pieces
}

// Pieces returns what each match covers of a text.
func Pieces(text string, matches []pattern.Match) (pieces []string) {
	for _, match := range matches {
		pieces = append(pieces, strings.TrimSpace(text[match.Start:match.End]))
	}
	return pieces
}
