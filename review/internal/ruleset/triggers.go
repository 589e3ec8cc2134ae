package ruleset

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/rule"
)

func (s *Set) indexTriggers() {
	var words []string
	position := map[string]int{}
	for _, pack := range s.Packs {
		for _, each := range pack.Rules {
			for _, word := range each.Triggers {
				if _, found := position[word]; !found && len(word) >= keyword.MinLength {
					position[word], words, s.triggered = len(words), append(words, word), append(s.triggered, nil)
				}
				if len(word) >= keyword.MinLength {
					s.triggered[position[word]] = append(s.triggered[position[word]], each)
				}
			}
		}
	}
	s.triggers = keyword.New(words)
}

// Firing returns a test of whether a rule can fire on the text. The text is searched once, at the first need.
func (s *Set) Firing(text []byte) func(*rule.Rule) bool {
	var fired map[*rule.Rule]bool
	return func(candidate *rule.Rule) bool {
		if len(candidate.Triggers) == 0 ||
			slices.ContainsFunc(candidate.Triggers, func(w string) bool { return len(w) < keyword.MinLength }) {
			return true
		}
		if fired == nil {
			fired = map[*rule.Rule]bool{}
			seen := make([]bool, len(s.triggered))
			for _, word := range s.triggers.All(text) {
				if !seen[word] {
					seen[word] = true
					for _, each := range s.triggered[word] {
						fired[each] = true
					}
				}
			}
		}
		return fired[candidate]
	}
}
