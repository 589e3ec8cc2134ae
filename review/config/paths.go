package config

import (
	"slices"
	"sync"

	"github.com/vetdiff/vetdiff/review/source/glob"
)

// pathIndex finds the entries of "exclude" and "overrides" that name a path. It remembers its answers,
// because each rule asks about each file.
type pathIndex struct {
	exclude, overrides glob.Index
	// owners holds, for each pattern of overrides, the position of its entry.
	owners  []int
	answers sync.Map
}

// pathEntries are those that name one path.
type pathEntries struct {
	isExcluded bool
	// overrides are positions in Config.Overrides, in order.
	overrides []int
}

// indexPaths must follow any change to Exclude or Overrides.
func (c *Config) indexPaths() {
	if c.paths = nil; len(c.Exclude)+len(c.Overrides) == 0 {
		return
	}
	var patterns []string
	var owners []int
	for i, override := range c.Overrides {
		for _, pattern := range override.Paths {
			patterns, owners = append(patterns, pattern), append(owners, i)
		}
	}
	c.paths = &pathIndex{exclude: glob.NewIndex(c.Exclude), overrides: glob.NewIndex(patterns), owners: owners}
}

// entriesFor accepts a nil index, which has no entries.
func (x *pathIndex) entriesFor(path string) pathEntries {
	if x == nil {
		return pathEntries{}
	}
	if known, found := x.answers.Load(path); found {
		return known.(pathEntries)
	}
	entries := pathEntries{isExcluded: len(x.exclude.Matching(path)) > 0}
	for _, pattern := range x.overrides.Matching(path) {
		entries.overrides = append(entries.overrides, x.owners[pattern])
	}
	entries.overrides = slices.Compact(entries.overrides)
	x.answers.Store(path, entries)
	return entries
}
