package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
)

// HasBuilder reports whether Lombok gives a class a builder, which has a method for each field.
func HasBuilder(class *ir.Class) bool { return isAnnotatedWith(class, "Builder", "SuperBuilder") }

// HasAccessors reports whether Lombok gives a class a getter or a setter for each field.
func HasAccessors(class *ir.Class) bool {
	return isAnnotatedWith(class, "Data", "Getter", "Setter", "Value")
}

func isAnnotatedWith(class *ir.Class, names ...string) bool {
	return slices.ContainsFunc(class.Decorators, func(each *ir.Node) bool {
		return slices.Contains(names, each.LastName())
	})
}
