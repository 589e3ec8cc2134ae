// Package advisory keeps OSV's records in a local index, and says which of them affect a package.
package advisory

import (
	"slices"

	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// Rating is how severe an advisory's source says that it is.
type Rating uint8

// The ratings. Unrated is not low: Go's own advisories have none.
const (
	Unrated Rating = iota
	// Informational advisories say that a package is unmaintained or unsound.
	Informational
	Low
	Moderate
	High
	Critical
)

func (r Rating) String() string {
	return [...]string{"unrated", "informational", "low", "moderate", "high", "critical"}[r]
}

// Record is what one advisory says of one package. The index stores it as JSON.
type Record struct {
	ID        string   `json:"i"`
	Aliases   []string `json:"a,omitempty"`
	Summary   string   `json:"s,omitempty"`
	Rating    Rating   `json:"r,omitempty"`
	Malicious bool     `json:"m,omitempty"`
	Ranges    []Range  `json:"g,omitempty"`
	// Versions are affected too. They leave out those that a Range holds.
	Versions []string `json:"v,omitempty"`
	// Symbols lists the affected functions of a Go module, by the import path of their package.
	Symbols map[string][]string `json:"y,omitempty"`
}

// Range runs from Introduced up to Fixed, or through Last. An empty end is open.
type Range struct {
	Introduced string `json:"i,omitempty"`
	Fixed      string `json:"f,omitempty"`
	Last       string `json:"l,omitempty"`
}

func (r Range) holds(in ecosystem.Ecosystem, version string) bool {
	return (r.Fixed == "" || in.Compare(version, r.Fixed) < 0) && (r.Last == "" || in.Compare(version, r.Last) <= 0) &&
		(r.Introduced == "" || in.Compare(version, r.Introduced) >= 0)
}

// affects takes an empty version for an unknown one, which only a package that is malicious throughout matches.
func (r *Record) affects(in ecosystem.Ecosystem, version string) bool {
	if version == "" {
		return r.Malicious && slices.Contains(r.Ranges, Range{})
	}
	return slices.ContainsFunc(r.Ranges, func(each Range) bool { return each.holds(in, version) }) ||
		slices.ContainsFunc(r.Versions, func(each string) bool { return in.Compare(each, version) == 0 })
}
