package ir

import (
	"sync"

	"github.com/vetdiff/vetdiff/review/source"
)

// Function is a function, a method, a lambda, or a file's top level.
type Function struct {
	// Name is empty for a lambda, unless it is assigned to something.
	Name string
	// Span covers it with its decorators, and BodySpan its body.
	Span, BodySpan source.Span
	Module         *Module
	// Parent is the function that it is written in; only Module.Main has none. Class is set for a method.
	Parent *Function
	Class  *Class

	// Parameters leaves out the one that holds a method's object.
	Parameters []*Parameter
	Result     *Type
	Decorators []*Node

	// Public says that code outside its file or package may call it, and Private that no other file can.
	Public, Private               bool
	Static, Abstract, Constructor bool
	// Fails says that its last result is an error, which is null on success.
	Fails bool
	// Extended is set for an extension function: the parameter on whose argument it is called like a method.
	// That is either the first, or a last one that is named ImplicitObject.
	Extended *Parameter
	// Invoked says that it runs when its object is called like a function, and Getter when it is read like a field.
	Invoked, Getter bool
	// Lexical says that its object is that of the function around it.
	Lexical bool

	// Call is the call that it is written in as an argument, if any.
	Call *Node
	// Keys holds the keys of the literals that it stands in, innermost first.
	Keys []string

	code Code
	// makeCode, if set, must be called before the code is read. It works only once.
	makeCode func()

	listWords  sync.Once
	vocabulary string
	indexCalls sync.Once
	calls      map[string][]*Node
}

// ImplicitObject names the parameter of an extension function that is not written among the others.
const ImplicitObject = "this"

// Code is a function's body.
type Code struct {
	Body *Node
	// Slots counts its variables.
	Slots int
	// Captures holds the variables that stand for those of the functions around it.
	Captures []*Variable
	// Inner holds the functions that are written directly in it.
	Inner []*Function
	// Err says why the body could not be parsed. It is then empty.
	Err error
}

// Code returns the body. The first call may have to parse it.
func (f *Function) Code() *Code {
	if f.makeCode != nil {
		f.makeCode()
	}
	return &f.code
}

// DeferCode leaves it to a function to call SetCode, once the body is asked for.
func (f *Function) DeferCode(lower func()) { f.makeCode = sync.OnceFunc(lower) }

// SetCode gives the function its body.
func (f *Function) SetCode(code Code) { f.code = code }

// Vocabulary is that of the function's body.
func (f *Function) Vocabulary() string {
	f.listWords.Do(func() { f.vocabulary = f.Code().Body.Vocabulary() })
	return f.vocabulary
}

// callsOf returns the calls of a name in the function and, unless it is the top level, in the functions inside it.
func (f *Function) callsOf(name string) []*Node {
	f.indexCalls.Do(func() {
		f.calls = map[string][]*Node{}
		walk := f.Code().Body.WalkAll()
		if f.Parent == nil {
			walk = f.Code().Body.Walk()
		}
		for node := range walk {
			if node.Is(Call) {
				f.calls[node.LastName()] = append(f.calls[node.LastName()], node)
			}
		}
	})
	return f.calls[name]
}

// IsTop reports whether it is Module.Main or one of Module.Functions.
func (f *Function) IsTop() bool { return f.Parent == nil || f.Parent.Parent == nil }

// Top returns the function among Module.Functions that holds this one, which may be itself.
func (f *Function) Top() *Function {
	for !f.IsTop() {
		f = f.Parent
	}
	return f
}

// MayOverride reports whether code that does not know the function may still call it, through a base or an interface.
func (f *Function) MayOverride() bool {
	return f.Class != nil && !f.Private && !f.Static && !f.Constructor && (len(f.Class.Bases) > 0 || f.Class.Partial)
}

// Receiver returns the class of the object that Self stands for in the function, or nil.
func (f *Function) Receiver() *Class {
	for f.Class == nil && f.Lexical && f.Parent != nil {
		f = f.Parent
	}
	return f.Class
}

// Parameter is one parameter of a function.
type Parameter struct {
	// Name is empty if the parameter is a pattern. Parts then holds the names that the pattern takes.
	Name  string
	Parts []string
	// Span covers the name or the pattern.
	Span       source.Span
	Position   int
	Variable   *Variable
	Type       *Type
	Default    *Node
	Decorators []*Node
	// Rest says that it gathers the other positional arguments, and Keywords the other keyword arguments.
	Rest, Keywords bool
	// ByReference says that what is assigned to it goes to the caller's variable.
	ByReference bool
	// Hinted says that nothing enforces its type when the project's own code calls the function.
	Hinted bool
}
