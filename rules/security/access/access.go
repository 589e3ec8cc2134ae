// Package access finds the routes of a file and the guards on them: decorators, annotations, middleware and filters
// whose names say that they let only some callers through. It knows no framework's guards by heart. What a project
// puts on its other routes, or had on this one, is what a route is held to.
package access

import (
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// Lapse is a route that lacks a guard.
type Lapse struct {
	Route
	Guard string
}

// Lost lists the routes that had a guard before, and now have neither it nor any other in its place.
func Lost(before, now []Route) (lapses []Lapse) {
	old := map[[2]string][]Route{}
	for _, route := range before {
		old[route.key()] = append(old[route.key()], route)
	}
	for _, route := range now {
		same := old[route.key()]
		if len(same) == 0 {
			continue
		}
		old[route.key()] = same[1:]
		gone := without(same[0].guards, route.guards)
		if len(gone) > 0 && !route.isOpen && len(without(route.allGuards(), same[0].allGuards())) == 0 &&
			!slices.Contains(route.allGuards(), gone[0]) {
			lapses = append(lapses, Lapse{route, gone[0]})
		}
	}
	return lapses
}

// Odd lists the routes that have no guard at all, though nearly all their siblings share one.
func Odd(routes []Route) (lapses []Lapse) {
	const fewestSiblings, leastShare = 3, 0.8
	sizes, counts := map[family]int{}, map[family]map[string]int{}
	for _, route := range routes {
		if route.isOpen || len(route.guards) == 0 && isForEveryone(route.Name) {
			continue
		}
		if sizes[route.family()]++; counts[route.family()] == nil {
			counts[route.family()] = map[string]int{}
		}
		for _, guard := range slices.Compact(slices.Sorted(slices.Values(route.guards))) {
			counts[route.family()][guard]++
		}
	}
	for _, route := range routes {
		if route.isOpen || len(route.guards) > 0 || isForEveryone(route.Name) {
			continue
		}
		// Many sites let anyone read. A route that only reads is odd where every other one is for administrators.
		siblings, share := sizes[route.family()]-1, 1.0
		if route.writes {
			share = leastShare
		}
		for _, guard := range slices.Sorted(maps.Keys(counts[route.family()])) {
			count := counts[route.family()][guard]
			isStrict := route.writes || words.Has(guard+" "+route.Name, "admin", "staff", "superuser")
			if isStrict && count >= fewestSiblings && float64(count) >= share*float64(siblings) &&
				len(route.allGuards()) == 0 {
				lapses = append(lapses, Lapse{route, guard})
				break
			}
		}
	}
	return lapses
}

// family is what siblings share.
type family struct {
	group string
	owner *ir.Function
}

func (r Route) family() family { return family{r.group, r.owner} }

func (r Route) key() [2]string { return [2]string{r.group, r.Name} }

func (r Route) allGuards() []string { return slices.Concat(r.guards, guardsInBody(r.handler)) }

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(others, name) })
}

// IsUnguarded reports whether nothing around the route's handler guards it.
func (r Route) IsUnguarded() bool { return len(r.guards) == 0 }
