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

// IsGetter reports whether the value is a method that runs when it is read like a field.
func (v *Value) IsGetter() bool { return len(v.Functions()) > 0 && v.Functions()[0].Function.Getter }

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
