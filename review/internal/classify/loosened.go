package classify

import (
	"fmt"
	"slices"
)

// LoosenedSince says in words which files these attributes may pass over that the earlier ones did not.
func (o Origins) LoosenedSince(earlier Origins) (sentences []string) {
	for _, now := range o {
		if now.set && !slices.Contains(earlier, now) {
			sentences = append(sentences,
				fmt.Sprintf("`%s` is marked as %s, so most rules will pass over it", now.pattern, now.origin))
		}
	}
	for i, was := range earlier {
		// The last line that matches wins, so an exception is lost by moving it up too.
		at := slices.Index(o, was)
		overtaken := at >= 0 && slices.ContainsFunc(o[at:], func(a attribute) bool {
			return a.set && slices.Contains(earlier[:i], a)
		})
		if !was.set && (at < 0 || overtaken) {
			sentences = append(sentences,
				fmt.Sprintf("`%s` may now count as %s, so most rules would pass over it", was.pattern, was.origin))
		}
	}
	return sentences
}
