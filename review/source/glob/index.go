package glob

import (
	"slices"
	"strings"
)

// Index matches a path against many patterns without trying each. It files a pattern under a piece of plain text
// that one of the path's names must start or end with, such as "build" for "build/**" and ".min.js" for "*.min.js".
// The zero value holds no patterns. It is safe for concurrent use.
type Index struct {
	patterns []string
	byAffix  map[affix][]int
	// unfiled holds the patterns without such a piece, which are tried on every path.
	unfiled []int
}

// affix is the text that a file's or folder's name starts with, or ends with.
type affix struct {
	text  string
	isEnd bool
}

// NewIndex prepares the patterns.
func NewIndex(patterns []string) Index {
	x := Index{patterns: patterns, byAffix: map[affix][]int{}}
	for i, pattern := range patterns {
		affixes := affixesOf(pattern)
		if len(affixes) == 0 {
			x.unfiled = append(x.unfiled, i)
			continue
		}
		// Patterns often share their first folders, so each goes where the fewest others are.
		rarest := slices.MinFunc(affixes, func(a, b affix) int { return len(x.byAffix[a]) - len(x.byAffix[b]) })
		x.byAffix[rarest] = append(x.byAffix[rarest], i)
	}
	return x
}

func affixesOf(pattern string) (affixes []affix) {
	// Between brackets or braces and after a backslash, neither a slash nor a letter need stand for itself.
	if special := strings.IndexAny(pattern, `[{\`); special >= 0 {
		pattern = pattern[:special] + "*"
	}
	for name := range strings.SplitSeq(strings.TrimPrefix(pattern, "./"), "/") {
		start, end := name[:strings.IndexAny(name+"*", "*?")], name[strings.LastIndexAny(name, "*?")+1:]
		if start != "" {
			affixes = append(affixes, affix{start, false})
		}
		if end != "" && end != name {
			affixes = append(affixes, affix{end, true})
		}
	}
	return affixes
}

// Matching returns the positions of the patterns that match the path, in order.
func (x Index) Matching(path string) []int {
	if len(x.patterns) == 0 {
		return nil
	}
	candidates := slices.Clone(x.unfiled)
	for name := range strings.SplitSeq(path, "/") {
		for i := range len(name) {
			candidates = append(candidates, x.byAffix[affix{name[:i+1], false}]...)
			candidates = append(candidates, x.byAffix[affix{name[i:], true}]...)
		}
	}
	slices.Sort(candidates)
	return slices.DeleteFunc(slices.Compact(candidates), func(i int) bool { return !Match(x.patterns[i], path) })
}
