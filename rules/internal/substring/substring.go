// Package substring tests a text for a few parts. To search every file for many words, use package keyword.
package substring

import (
	"slices"
	"strings"
)

// AnyIn reports whether the text holds one of the parts, in the same letter case.
func AnyIn(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
