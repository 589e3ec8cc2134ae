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
	// matters is nil if all files do.
	matters func(path string) bool
}

// Narrow drops what is added from now on, unless it lies in one of some files.
func (c *Cutoffs) Narrow(matters func(path string) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.matters = matters
}

// Add notes a file in which a limit was met.
func (c *Cutoffs) Add(limit Limit, path string) { c.AddPlace(limit, path, path) }

// AddPlace is Add with a name for the place, such as that of a method.
func (c *Cutoffs) AddPlace(limit Limit, path, place string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.matters != nil && !c.matters(path) {
		return
	}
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
