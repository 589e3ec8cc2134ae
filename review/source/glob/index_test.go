package glob

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheIndexAgreesWithTryingEachPattern(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(pieces ...string) (text string) {
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	var patterns []string
	for range 2000 {
		pattern := join("a", "b", "é", ".js", "/", "/", "./", "*", "**", "?", "[ab]", "[^/]", "{a,b/a}", `\*`)
		if Valid(pattern) {
			patterns = append(patterns, pattern)
		}
	}
	index, matches := NewIndex(patterns), 0
	for range 200 {
		path := "a" + join("a", "b", "é", ".js", "/a", "/b", "*")
		var want []int
		for i, pattern := range patterns {
			if Match(pattern, path) {
				want = append(want, i)
			}
		}
		if matches += len(want); !slices.Equal(index.Matching(path), want) {
			t.Fatalf("%q: got %v, want %v", path, index.Matching(path), want)
		}
	}
	if matches == 0 {
		t.Error("no pattern matched any path")
	}
}
