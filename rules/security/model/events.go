package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
)

// The short names that the analysis gives a meaning.
const (
	// TheRequest is the request itself, and TheContext an object that holds it. Passing either on is like passing
	// input.
	TheRequest = "@request"
	TheContext = "@context"
	// Builder is a buffer that text is appended to.
	Builder = "@builder"
	// Pattern is a compiled regular expression.
	Pattern = "@pattern"
	// MatchResult is the result of matching one, whose own methods only read it out.
	MatchResult = "@match"
	// FilePath is an object that stands for a path.
	FilePath = "@path"
	// Record is an object that was read from a database.
	Record = "@record"
)

// The paths of what is no call, though rows treat it as one.
const (
	// Returned has a function's result as its argument.
	Returned = "#returned()"
	// Compared has the two sides of a test for equality.
	Compared = "#compared()"
	// Matched has a pattern and the text that it is matched against. Compiled has only the pattern.
	Matched  = "#matched()"
	Compiled = "#compiled()"
	// Environment is the reading of an environment variable.
	Environment = "#environment()"
	// Filled has the arguments from which one of the project's classes of records makes an object.
	Filled = "#filled()"
	// Unread has the arguments of a call of which nothing else is known.
	Unread = "#unread()"
)

// ParameterRows returns the rows that may say what a framework passes as a parameter, in the table's order.
// The first whose condition holds counts. A parameter has a path for each thing that is known of it:
//
//	#parameter.NAME   its name
//	#annotated.NAME   a decorator on it
//	#typed.NAME       a name in its type
//	#handler.NAME     a decorator on its function
//	#method.NAME      its function's name
//	#callback.NAME    the function or method that its function is passed to
//	#member.KEY       a key of the literals that its function stands in
//	#directive.WORD   the last word of the string that opens its file
func (t *Table) ParameterRows(function *ir.Function, parameter *ir.Parameter) (rows []*Row) {
	add := func(kind, name string) {
		if name != "" && t.parameterNames[strings.ToLower(name)] || t.openParameters[kind] {
			rows = append(rows, t.Rows(kind+name)...)
		}
	}
	add("#parameter.", strings.TrimPrefix(parameter.Name, "_"))
	add("#method.", function.Name)
	add("#callback.", function.Call.LastName())
	add("#directive.", strings.TrimPrefix(function.Module.Directive, "use "))
	for _, decorator := range parameter.Decorators {
		add("#annotated.", decorator.LastName())
	}
	for _, decorator := range function.Decorators {
		add("#handler.", decorator.LastName())
	}
	for _, key := range function.Keys {
		add("#member.", key)
	}
	if parameter.Type != nil {
		for _, word := range parameter.Type.Words {
			add("#typed.", word)
		}
	}
	slices.SortFunc(rows, func(a, b *Row) int { return a.order - b.order })
	return rows
}
