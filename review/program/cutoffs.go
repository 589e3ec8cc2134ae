package program

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Limit says in a sentence what an analysis leaves out past one of its limits.
type Limit string

// Cutoffs gathers the places at which an analysis met a limit, so that the report can name them.
// It is safe for concurrent use, and the zero value is ready.
type Cutoffs struct {
	mu     sync.Mutex
	places map[Limit]map[string]bool
}

// Add notes a place, such as a method's name or a file's path.
func (c *Cutoffs) Add(limit Limit, place string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.places == nil {
		c.places = map[Limit]map[string]bool{}
	}
	if c.places[limit] == nil {
		c.places[limit] = map[string]bool{}
	}
	c.places[limit][place] = true
}

// Sentences returns one for each limit that was met, with all its places.
func (c *Cutoffs) Sentences() (sentences []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, limit := range slices.Sorted(maps.Keys(c.places)) {
		places := slices.Sorted(maps.Keys(c.places[limit]))
		sentences = append(sentences, fmt.Sprintf("%s: %s", limit, strings.Join(places, ", ")))
	}
	return sentences
}
