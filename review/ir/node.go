// Package ir is the small intermediate form that the flow analysis runs on. Package lower makes it from a syntax
// tree, and every difference between languages ends there.
//
// A function's body is a tree of nodes. Names are resolved to variables, destructuring and switches are spelled out,
// and comments are gone. The Python statement `a, b = x.split()` becomes:
//
//	Sequence(Assign(t, Call(Member split(x))), Assign(a, Index(t, 0)), Assign(b, Index(t, 1)))
package ir

import (
	"iter"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// Op says what a node does. The comments list its operands; one in brackets may be nil.
type Op uint8

// Values.
const (
	Text    Op = iota + 1 // a constant, in Node.Text
	Number                // likewise
	Boolean               // "true" or "false"
	Null                  //
	Regex                 // a pattern without its delimiters

	Load       // Node.Variable
	Name       // a dotted name that the file does not define
	Self       // the object that the method runs on
	Super      // the same, as an instance of its base classes
	Import     // module, member; both are Text, and Node.Text is the dotted path of what is imported
	Closure    // Node.Function
	ClassValue // Node.Class

	Member  // object; the name is Node.Text
	Index   // object, [key]
	Slice   // object
	Element // collection: any one of its values
	Key     // collection: any one of its keys
	Result  // call, position, count: one of several results; Node.Text may be Outcome
	Address // place: the callee may write to it

	Call   // callee, arguments...
	New    // class, arguments...
	Pair   // key, value: a keyword argument, or an entry of a collection
	Spread // collection

	Concat        // parts...
	Binary        // left, right; Node.Text is one of the operators below
	And           // left, right
	Or            // left, right
	Not           // value
	IsText        // value: whether it is a string
	Cast          // value; Node.Type is what it becomes
	Collection    // elements...; Node.Text is "tuple" for one, and Node.Type may be set
	Comprehension // steps..., element
	Mix           // parts...: something that is made of them in an unknown way
	Discard       // parts...: they run, and the result holds nothing of them
)

// Statements.
const (
	Assign   Op = iota + Discard + 1 // place, value
	Sequence                         // statements...; its value is the last one's
	Branch                           // test, [then], [else]
	Assume                           // test: what follows runs only where it holds
	Loop                             // [test], body, [update]
	Block                            // body, which Leave ends
	Try                              // body, [handler], [else], [finally]
	Return                           // [value]
	Yield                            // [value]
	Throw                            // [value]
	Break                            //
	Continue                         //
	Leave                            //
)

// Outcome marks a last result that only tells whether the call has failed.
const Outcome = "outcome"

// The operators of Binary that are not spelled as in C.
const (
	In       = "in"       // left is a member or a piece of right
	Quotient = "quotient" // division that drops the remainder
	Format   = "format"   // left's placeholders are filled from right; the remainder, for numbers
	Descend  = "descend"  // right is a name in the folder left; division, for numbers
	Append   = "append"   // right is added to left, in place
	Sum      = "sum"      // addition that is only ever of numbers
)

// Node is one operation. Its methods accept a nil node, so look-ups can be chained.
type Node struct {
	Op       Op
	Span     source.Span
	Text     string
	Operands []*Node

	Variable *Variable
	Function *Function
	Class    *Class
	Type     *Type
}

// Is reports whether the node exists and has one of the operations.
func (n *Node) Is(ops ...Op) bool {
	if n != nil {
		for _, op := range ops {
			if n.Op == op {
				return true
			}
		}
	}
	return false
}

// At returns an operand, or nil.
func (n *Node) At(position int) *Node {
	if n == nil || position >= len(n.Operands) {
		return nil
	}
	return n.Operands[position]
}

// Arguments returns all that a call is given.
func (n *Node) Arguments() []*Node {
	if !n.Is(Call, New) {
		return nil
	}
	return n.Operands[1:]
}

// Argument returns a call's positional argument, counted from 0, or nil.
func (n *Node) Argument(position int) *Node {
	for _, argument := range n.Arguments() {
		if argument.Is(Pair) {
			continue
		}
		if position == 0 {
			return argument
		}
		position--
	}
	return nil
}

// Keyword returns the value of a call's keyword argument or of a collection's entry, or nil.
func (n *Node) Keyword(name string) *Node {
	if n != nil {
		for _, operand := range n.Operands {
			if operand.Is(Pair) && operand.At(0).Constant() == name {
				return operand.At(1)
			}
		}
	}
	return nil
}

// Receiver returns what a call's method is called on, or nil.
func (n *Node) Receiver() *Node {
	if callee := n.At(0); n.Is(Call, New) && callee.Is(Member) {
		return callee.At(0)
	}
	return nil
}

// Constant returns the text of a constant, and else "".
func (n *Node) Constant() string {
	if n.Is(Text, Number, Boolean, Regex) {
		return n.Text
	}
	return ""
}

// LastName returns "c" for a.b.c, for a["c"], and for a call of either.
func (n *Node) LastName() string {
	if n == nil {
		return ""
	}
	switch n.Op {
	case Load:
		return n.Variable.Name
	case Name, Import:
		return n.Text[strings.LastIndexByte(n.Text, '.')+1:]
	case Member:
		return n.Text
	case Index:
		return n.At(1).Constant()
	case Call, New, Cast, Spread, Address, Assign:
		return n.At(0).LastName()
	case Pair:
		return n.At(0).Constant()
	}
	return ""
}

// Walk yields the node and its descendants, parents first. It does not enter the functions that are made in it.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield, false) }
}

// WalkAll is Walk with the bodies of those functions.
func (n *Node) WalkAll() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield, true) }
}

func (n *Node) walk(yield func(*Node) bool, deep bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) || deep && n.Op == Closure && !n.Function.Code().Body.walk(yield, deep) {
		return false
	}
	for _, operand := range n.Operands {
		if !operand.walk(yield, deep) {
			return false
		}
	}
	return true
}

// Vocabulary lists the names and the constants in some code and in its functions, in lower case, one on each line.
func (n *Node) Vocabulary() string {
	var lines strings.Builder
	for node := range n.WalkAll() {
		if node.Op == Load {
			lines.WriteString(node.Variable.Name + " " + node.Variable.Value().Constant() + "\n")
		} else if node.Text != "" {
			lines.WriteString(node.Text + "\n")
		}
	}
	return strings.ToLower(lines.String())
}
