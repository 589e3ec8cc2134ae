// Package nearest suggests what a mistyped name was meant to be.
package nearest

import (
	"slices"
	"strings"
)

// Among returns the candidate that the fewest edits turn name into, or nothing if there are no candidates.
func Among(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	const longestName = 200
	name = name[:min(len(name), longestName)]
	return slices.MinFunc(candidates, func(a, b string) int { return distance(name, a) - distance(name, b) })
}

// Near is like Among, but returns nothing unless a candidate starts as the name does, or is few edits away.
func Near(name string, candidates []string) string {
	if best := Among(name, candidates); len(name) <= 2*len(best) && distance(name, best) <= len(name)/3 {
		return best
	}
	stem := strings.TrimSuffix(name, "s")
	if i := slices.IndexFunc(candidates, func(candidate string) bool {
		return strings.HasPrefix(candidate, stem)
	}); i >= 0 && stem != "" {
		return candidates[i]
	}
	return ""
}

func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
