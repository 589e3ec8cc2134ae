package ir

import (
	"path"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Module is one lowered file. It is safe for concurrent use.
type Module struct {
	Path string
	// Source is the masked text that spans refer to.
	Source string
	// Language is the family of the file's language.
	Language syntax.Language
	// Package is the dotted package or namespace that the file declares.
	Package string
	// Directive is a string that opens the file, such as "use server".
	Directive string

	// ImplicitSelf says that a method sees its class's members without a prefix.
	ImplicitSelf bool

	// Imports holds the path of everything that is imported, at any depth.
	Imports []string
	// Wildcards holds the modules all of whose names are in scope, and Reexports those whose names it passes on.
	Wildcards, Reexports []string

	// Names holds what the top level defines, and Exports what it offers under another name or by assignment.
	Names   map[string]*Variable
	Exports map[string]*Variable
	// Main is the code at the top level.
	Main *Function
	// Functions holds Main, the functions at the top level, and the methods of the classes there.
	Functions []*Function
	Classes   []*Class

	memo source.Memo
}

// The names in Module.Exports of a module that is one value, and of a default export.
const (
	WholeModule   = "module.exports"
	DefaultExport = "default"
)

// Uses reports whether the file imports one of some modules, or anything below one.
func (m *Module) Uses(modules ...string) bool {
	return slices.ContainsFunc(m.Imports, func(imported string) bool {
		return slices.ContainsFunc(modules, func(module string) bool { return strings.Contains(imported, module) })
	})
}

type textOrderKey struct{}

// InTextOrder returns Functions without Main, in the order of the text. Do not change the list.
func (m *Module) InTextOrder() []*Function {
	return source.Remember(&m.memo, textOrderKey{}, func() []*Function {
		return slices.SortedFunc(slices.Values(m.Functions[1:]), func(a, b *Function) int {
			return a.Span.Start - b.Span.Start
		})
	})
}

// FunctionAt returns the one of Functions that holds an offset.
func (m *Module) FunctionAt(offset int) *Function {
	functions := m.InTextOrder()
	at := sort.Search(len(functions), func(i int) bool { return functions[i].Span.Start > offset }) - 1
	if at >= 0 && offset < functions[at].Span.End {
		return functions[at]
	}
	return m.Main
}

type callsKey string

// Calls returns the calls in the file whose callee ends in a name.
func (m *Module) Calls(name string) []*Node {
	return source.Remember(&m.memo, callsKey(name), func() (calls []*Node) {
		for _, function := range m.Functions {
			// Only a body that may have such a call is worth parsing.
			if function.makeCode == nil || mayCall(m.Text(function.BodySpan), name) {
				calls = append(calls, function.callsOf(name)...)
			}
		}
		return calls
	})
}

// mayCall reports whether some code has a name with a sign after it that can open the arguments of a call.
func mayCall(code, name string) bool {
	for at := range source.Words(code, name) {
		if rest := strings.TrimLeft(code[at+len(name):], " \t\n"); rest != "" &&
			strings.Contains("(<{?!:\"'", rest[:1]) {
			return true
		}
	}
	return false
}

// Reach returns the only file or folder whose code can use one of the module's names, or "" if any code can.
func (m *Module) Reach(name string, isPrivate bool) string {
	isShared := func(class *Class) bool { return class.SharesPrivate && class.Methods[name] != nil }
	switch first, _ := utf8.DecodeRuneInString(name); {
	case isPrivate && !slices.ContainsFunc(m.Classes, isShared):
		return m.Path
	case m.Language == syntax.Go && name != "" && !unicode.IsUpper(first):
		return path.Dir(m.Path)
	case m.Language == syntax.JavaScript && m.Names[name] != nil && len(m.Exports)+len(m.Imports) > 0 &&
		!m.exports(name) && !m.hasMember(name):
		return m.Path
	}
	return ""
}

// hasMember reports whether a name of the top level is also that of a method or a property, which needs no export.
func (m *Module) hasMember(name string) bool {
	for _, v := range m.Names {
		if v.Members[name] != nil {
			return true
		}
	}
	return slices.ContainsFunc(m.Functions, func(f *Function) bool {
		value := m.Names[name].Value()
		return f.Name == name && (value == nil || value.Function != f)
	})
}

func (m *Module) exports(name string) bool {
	for _, exported := range m.Exports {
		for _, value := range exported.Values {
			for node := range value.Walk() {
				if node.Is(Load) && node.Variable.Name == name || node.Is(Closure) && node.Function.Name == name {
					return true
				}
			}
		}
	}
	return false
}

// Text returns the source of a span.
func (m *Module) Text(span source.Span) string { return m.Source[span.Start:span.End] }

// Variable is a name that holds a value: a local, a parameter, a field, or a definition at the top level.
type Variable struct {
	Name string
	// Span covers its definition.
	Span source.Span
	// Owner is the function in whose frame it has a slot, and in which Values are evaluated.
	Owner *Function
	Slot  int
	// Outer is set if it stands for a variable of the function around Owner.
	Outer *Variable
	// Global says that it belongs to the top level, and Fixed that nothing may change it.
	Global, Fixed bool
	Parameter     *Parameter
	Type          *Type
	Decorators    []*Node

	// Values holds the expressions that are assigned to it. Writes also counts what gives it a value otherwise.
	Values []*Node
	Writes int
	// Members holds what the top level assigns to its members, as in `tools.run = function () {}`.
	Members map[string]*Variable
}

// Root returns the variable that this one stands for, which may be itself.
func (v *Variable) Root() *Variable {
	for v.Outer != nil {
		v = v.Outer
	}
	return v
}

// Value returns the expression that the variable holds if it is given one just once, or nil.
func (v *Variable) Value() *Node {
	if v == nil {
		return nil
	}
	if v = v.Root(); v.Writes != 1 || len(v.Values) != 1 {
		return nil
	}
	return v.Values[0]
}

// Type is a type as it is written.
type Type struct {
	// Name is an expression for its class, without pointers, wrappers such as Optional, and type arguments.
	Name *Node
	// Element is the type of what it holds, if it is a list or a set of one class.
	Element *Type
	// Words holds every name in it, in order.
	Words []string
	// Options holds the calls in it, which frameworks read: Annotated[str, Query(pattern="…")].
	Options []*Node
}

// Has reports whether one of the type's words is among some names. A nil type has none.
func (t *Type) Has(names ...string) bool {
	return t != nil && slices.ContainsFunc(t.Words, func(word string) bool { return slices.Contains(names, word) })
}

// Class is a class, a structure, an interface or a module of methods.
type Class struct {
	Name   string
	Span   source.Span
	Module *Module
	// Owner is the function in which it is defined, and Outer the class, if any.
	Owner *Function
	Outer *Class
	// Bases holds an expression for each class that it extends, implements, embeds or mixes in.
	Bases      []*Node
	Decorators []*Node
	// Fields holds its fields, constants and inner classes. Methods holds each name's overloads.
	Fields  map[string]*Variable
	Methods map[string][]*Function
	// Components names the fields that its constructor fills in order, if it has no constructor written out.
	Components []string
	// Declarations holds the calls that stand in its body, such as Rails' before_action.
	Declarations []*Node

	Interface, Enumeration bool
	// Converts says that it only gives another type a name and methods, so that calling it keeps the value.
	Converts bool
	// Partial says that it only adds methods to a class of its name, which may be defined elsewhere.
	Partial bool
	// SharesPrivate says that other files can call its private methods, as with a PHP trait or a partial class in C#.
	SharesPrivate bool
}

// NamesBase reports whether the class itself lists a base of a name, wherever that is defined.
func (c *Class) NamesBase(name string) bool {
	return slices.ContainsFunc(c.Bases, func(base *Node) bool { return base.LastName() == name })
}

// The names under which Class.Methods holds the constructors, and what runs when an instance is called.
const (
	Constructor = "<new>"
	Invocation  = "<call>"
)
