// Package glob matches paths against patterns written as in .gitignore.
package glob

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether the pattern names the path or a folder above it.
// A pattern with no slash but a last one matches at any depth.
func Match(pattern, path string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path)
}

// Any reports whether one of the patterns matches.
func Any(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, path) })
}

// Valid reports whether the pattern is well formed.
func Valid(pattern string) bool { return pattern != "" && doublestar.ValidatePattern(pattern) }
