package classify

import (
	"fmt"
	"slices"
)

// LoosenedSince says in words which files these attributes may pass over that the earlier ones did not.
func (o Origins) LoosenedSince(before Origins) (sentences []string) {
	earlier, later := before.attributes, o.attributes
	for _, now := range later {
		if now.set && !slices.Contains(earlier, now) {
			sentences = append(sentences,
				fmt.Sprintf("`%s` is marked as %s, so most rules will pass over it", now.pattern, now.origin))
		}
	}
	for i, was := range earlier {
		// The last line that matches wins, so an exception is lost by moving it up too.
		at := slices.Index(later, was)
		overtaken := at >= 0 && slices.ContainsFunc(later[at:], func(a attribute) bool {
			return a.set && slices.Contains(earlier[:i], a)
		})
		if !was.set && (at < 0 || overtaken) {
			sentences = append(sentences,
				fmt.Sprintf("`%s` may now count as %s, so most rules would pass over it", was.pattern, was.origin))
		}
	}
	return sentences
}
