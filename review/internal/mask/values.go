package mask

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// values is a growing set of secrets, each with its masked form.
type values struct {
	mu     sync.Mutex
	masked map[string]string
	// replacer is nil when a value has been added since it was built.
	replacer *strings.Replacer
}

func (v *values) add(value, masked string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.masked == nil {
		v.masked = map[string]string{}
	}
	if _, known := v.masked[value]; !known {
		v.masked[value], v.replacer = masked, nil
	}
}

func (v *values) hide(text string) string {
	v.mu.Lock()
	if v.replacer == nil {
		v.replacer = replacerFor(v.masked)
	}
	replacer := v.replacer
	v.mu.Unlock()
	return replacer.Replace(text)
}

func replacerFor(masked map[string]string) *strings.Replacer {
	var pairs []string
	// The longest come first, so that a value does not shield the rest of one that starts with it.
	for _, value := range slices.SortedFunc(maps.Keys(masked), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, value, masked[value])
	}
	return strings.NewReplacer(pairs...)
}
