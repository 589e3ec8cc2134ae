package value

import (
	"cmp"
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
)

// Entity is what a value may be among the things that the project defines.
type Entity struct {
	// Functions holds each function that it may be.
	Functions []Closure
	// Classes holds each class that it may be or, if Instance is set, be an instance of.
	Classes  []*ir.Class
	Instance bool
	// Exact says that it is no instance of a subclass, and Inherited that only what its bases have counts.
	Exact, Inherited bool
	Scope            program.Scope
	// Members holds what the top level has assigned to its members.
	Members map[string]*ir.Variable
}

// Closure is a function with the values that it runs on.
type Closure struct {
	Function *ir.Function
	// Self is the object that a method was taken from.
	Self     *Value
	Captured []Binding
	// Virtual is the class whose subclasses may override the method.
	Virtual *ir.Class
}

// Binding is the value of a variable of an outer function.
type Binding struct {
	Variable *ir.Variable
	Value    *Value
}

func (e *Entity) carriesInput() bool {
	return slices.ContainsFunc(e.Functions, func(c Closure) bool {
		return slices.ContainsFunc(c.Captured, func(b Binding) bool { return b.Value.CarriesInput() })
	})
}

// Functions returns each function that the value may be.
func (v *Value) Functions() []Closure {
	if v.Entity == nil {
		return nil
	}
	return v.Entity.Functions
}

// Classes returns each class that the value may be, or be an instance of.
func (v *Value) Classes() []*ir.Class {
	if v.Entity == nil {
		return nil
	}
	return v.Entity.Classes
}

// IsEnumeration reports whether the value is a class whose instances are all written in the code.
func (v *Value) IsEnumeration() bool { return len(v.Classes()) == 1 && v.Entity.Classes[0].Enumeration }

func joinEntities(a, b *Entity) *Entity {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	joined := *a
	joined.Exact, joined.Instance = a.Exact && b.Exact, a.Instance || b.Instance
	for _, closure := range b.Functions {
		if !slices.ContainsFunc(joined.Functions, func(c Closure) bool { return c.Function == closure.Function }) {
			joined.Functions = append(slices.Clip(joined.Functions), closure)
		}
	}
	for _, class := range b.Classes {
		if !slices.Contains(joined.Classes, class) {
			joined.Classes = append(slices.Clip(joined.Classes), class)
		}
	}
	return &joined
}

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

// MostJoins is how many names of other files a value keeps in mind. Each sink that it reaches must follow them all.
const MostJoins = 200

// several returns a link that stands for two. Past MostJoins, the second is dropped, and the result says so.
func several(kept, added *Link) *Link {
	joined := &Link{Kind: BySeveral, Scope: cmp.Or(kept.Scope, added.Scope), joins: kept.joins + added.joins + 1}
	if joined.joins > MostJoins {
		if kept.joins > MostJoins {
			return kept
		}
		added, joined.joins = &Link{Kind: ByTooMany, Scope: joined.Scope}, MostJoins+1
	}
	joined.Several = [2]*Link{kept, added}
	return joined
}

// covers reports whether a link plainly stands for another too.
func (l *Link) covers(other *Link) bool {
	return l == other || l.Several[0] == other || l.Several[1] == other ||
		l.Kind != BySeveral && l.Kind != ByCall && l.Kind == other.Kind && l.Node == other.Node &&
			l.Member == other.Member
}
