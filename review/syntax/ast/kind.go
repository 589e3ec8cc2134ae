// Package ast is the language-neutral syntax tree. A node has a Kind, which says what it is,
// and a Role, which says what it is to its parent. Parentheses and punctuation leave no node.
package ast

import "strings"

// Kind says what a node is. The comments name the roles of its children.
type Kind uint8

// The kinds.
const (
	Other         Kind = iota // anything else; Node.Type tells what
	Error                     // text that did not parse, with the pieces that did
	Token                     // an operator or a keyword
	Comment                   // only in the file's list of comments
	Module                    // the root: statements
	Block                     // statements
	Statement                 // an expression that stands as a statement: value
	Import                    // see Imported
	Export                    // a declaration, or a value
	Debugger                  // JavaScript's debugger statement
	Function                  // decorator, modifier, receiver, name, parameter, type, body; lambdas have no name
	Parameter                 // decorator, target, type, value
	Class                     // decorator, name, type (what it extends), body
	Decorator                 // value: a name or a call
	Declaration               // decorator, modifier, type, and Define nodes
	Define                    // declares variables: target, type, value
	Assign                    // target, operator (none if plain), value
	Global                    // targets that live outside the function
	If                        // init, condition, then, else
	Conditional               // the expression form: condition, then, else
	Switch                    // init, condition, and Case or Arm nodes
	Case                      // label (none by default), body; falls through
	Arm                       // the same, but never falls through
	Loop                      // init, condition, update, or target and value; body, else
	Try                       // init, body, Catch nodes, else, finally
	Catch                     // type, target, body
	With                      // init, body
	Return                    // value
	Throw                     // value
	Break                     //
	Continue                  //
	Call                      // callee, argument; keyword arguments are Pair nodes
	New                       // callee, argument, body
	Member                    // object, name
	Index                     // object, key
	Identifier                // a name that is looked up in scope
	Word                      // a name that is not: a member's, a keyword argument's, a definition's
	String                    // Text nodes and interpolated expressions
	Text                      // literal characters
	Number                    //
	Boolean                   //
	Null                      //
	Regex                     //
	Binary                    // left, operator, right
	Unary                     // operator, value
	Cast                      // type, value
	List                      // type, element
	Map                       // type, element; elements are mostly Pair nodes
	Pair                      // key, value
	Spread                    // value
	Comprehension             // body, Loop nodes, condition
	Element                   // JSX: name, argument (attributes), body
)

const kindNames = "Other Error Token Comment Module Block Statement Import Export Debugger Function Parameter Class " +
	"Decorator Declaration Define Assign Global If Conditional Switch Case Arm Loop Try Catch With Return Throw " +
	"Break Continue Call New Member Index Identifier Word String Text Number Boolean Null Regex Binary Unary Cast " +
	"List Map Pair Spread Comprehension Element"

func (k Kind) String() string { return strings.Fields(kindNames)[k] }

// Role says what a node is to its parent. Statements of a block have NoRole.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	AsArgument
	AsBody
	AsCallee
	AsCondition
	AsDecorator
	AsElement
	AsElse
	AsFinally
	AsInit
	AsKey
	AsLabel
	AsLeft
	AsModifier
	AsName
	AsObject
	AsOperator
	AsParameter
	AsReceiver
	AsRight
	AsTarget
	AsThen
	AsType
	AsUpdate
	AsValue
	// RoleCount is one more than the last role.
	RoleCount
)

// RoleNames lists the roles' names, in order.
func RoleNames() []string {
	return strings.Fields("none argument body callee condition decorator element else finally init key label left " +
		"modifier name object operator parameter receiver right target then type update value")
}

func (r Role) String() string { return RoleNames()[r] }
