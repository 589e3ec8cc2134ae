// Package nearest suggests what a mistyped name was meant to be.
package nearest

import "slices"

// Among returns the candidate that the fewest edits turn name into, or nothing if there are no candidates.
func Among(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	const longestName = 200
	name = name[:min(len(name), longestName)]
	return slices.MinFunc(candidates, func(a, b string) int { return distance(name, a) - distance(name, b) })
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
