package value

import (
	"cmp"

	"github.com/vetdiff/vetdiff/review/ir"
)

// Link is the recipe for a value that another file may define. Following it means parsing that file,
// so it is put off until the value meets input or a sink. Most never do.
type Link struct {
	// Scope is the function in which the link was made. Node is the name, the import or the call that it stands for.
	Scope *ir.Function
	Node  *ir.Node
	// Parent is the value that it is taken from. For a name, it is the object that may have inherited it.
	Parent *Value
	Member string
	// Given holds a call's arguments.
	Given *Arguments
	// Other is the second of two values that were joined.
	Other *Value
	// Several holds the links of the deferred flows that one stands for.
	Several [2]*Link

	// Found is the value, once IsFollowed is set. It is nil if the project does not define it.
	Found      *Value
	IsFollowed bool

	Kind LinkKind
	// joins counts the links that Several has joined, at any depth.
	joins int16
}

// LinkKind says how a link leads to its value.
type LinkKind uint8

// The kinds of link.
const (
	ByName       LinkKind = iota // Node
	ByMember                     // Member of Parent
	ByCall                       // the result of Parent
	ByInstance                   // an instance of the class Parent
	ByEither                     // Parent or Other
	BySeveral                    // both of Several, of which only the origin counts
	ByTooMany                    // links that were dropped, so that nothing is known of them
	ByStoredName                 // what requests store in the field Member of any record
)

func joinLinks(a, b *Value) *Link {
	if a.Link == nil || b.Link == nil || a.Link == b.Link || a.Name == b.Name {
		return cmp.Or(a.Link, b.Link)
	}
	return &Link{Kind: ByEither, Scope: a.Link.Scope, Parent: a, Other: b}
}

// mostJoins is how often a value may take in names of other files. Each sink that it reaches must follow them all.
const mostJoins = 200

// several returns a link that stands for two. Past mostJoins, the second is dropped, and the result says so.
func several(kept, added *Link) *Link {
	joined := &Link{Kind: BySeveral, Scope: kept.Scope, joins: kept.joins + added.joins + 1}
	if joined.joins > mostJoins {
		added, joined.joins = &Link{Kind: ByTooMany, Scope: joined.Scope}, mostJoins+1
	}
	joined.Several = [2]*Link{kept, added}
	return joined
}

// covers reports whether a link plainly stands for another too, or takes in no more.
func (l *Link) covers(other *Link) bool {
	return l == other || l.joins > mostJoins || l.Several[0] == other || l.Several[1] == other ||
		l.Kind != BySeveral && l.Kind != ByCall && l.Kind == other.Kind && l.Node == other.Node &&
			l.Member == other.Member
}
