package grammar

import (
	"math"
	"slices"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// SetChildren replaces a node's children.
func SetChildren(parent *ast.Node, children ...*ast.Node) {
	parent.First = nil
	for _, child := range slices.Backward(children) {
		child.Parent, child.Next, parent.First = parent, parent.First, child
	}
}

// Group makes a node that the grammar lacks, over some others.
func Group(kind ast.Kind, role ast.Role, children ...*ast.Node) *ast.Node {
	group := &ast.Node{Kind: kind, Role: role, Symbol: math.MaxUint16, Source: children[0].Source}
	group.Span = ast.Span{Start: children[0].Start, End: children[len(children)-1].End}
	SetChildren(group, children...)
	return group
}

// Become makes a node take the place of another, in the same role.
func Become(node, other *ast.Node) {
	node.Kind, node.Symbol, node.Span = other.Kind, other.Symbol, other.Span
	SetChildren(node, slices.Collect(other.Children())...)
}

// Wrap turns a node into one of another kind, whose only child is what the node was.
func Wrap(node *ast.Node, kind ast.Kind, role ast.Role) {
	inner := &ast.Node{Role: role, Source: node.Source}
	Become(inner, node)
	node.Kind, node.Symbol = kind, math.MaxUint16
	SetChildren(node, inner)
}

func wrapParameters(function *ast.Node) {
	for parameter := range function.All(ast.AsParameter) {
		if parameter.Kind != ast.Parameter {
			Wrap(parameter, ast.Parameter, ast.AsTarget)
		}
	}
}

// MethodCall joins a call's object and name into its callee.
func MethodCall(call *ast.Node) {
	object, name := call.Child(ast.AsObject), call.Child(ast.AsName)
	switch {
	case name == nil:
	case object == nil:
		name.Kind, name.Role = ast.Identifier, ast.AsCallee
	default:
		rest := name.Next
		member := Group(ast.Member, ast.AsCallee, object, name)
		member.Parent, member.Next, call.First = call, rest, member
	}
}

// ChainElse nests the else-if clauses that a grammar lists side by side.
func ChainElse(statement *ast.Node) {
	if first := statement.Child(ast.AsElse); first == nil || first.Next == nil {
		return
	}
	children := slices.Collect(statement.Children())
	// A longer chain stays flat, so that the tree's depth stays near the parser's limit.
	const longestChain = 500
	if len(children) > longestChain {
		return
	}
	for i, clause := range slices.Backward(children) {
		if clause.Kind == ast.If && clause.Role == ast.AsElse {
			clause.End = statement.End
			SetChildren(clause, append(slices.Collect(clause.Children()), children[i+1:]...)...)
			children = children[:i+1]
		}
	}
	SetChildren(statement, children...)
}

// Keyed turns a wrapper with a key into a pair, and any other into what it wraps.
func Keyed(wrapper *ast.Node) {
	if value := wrapper.Child(ast.AsValue); wrapper.Child(ast.AsKey) == nil && value != nil {
		Become(wrapper, value)
	}
}

// Annotation gives an annotation the shape of a decorator: its value is a name, or a call of it.
func Annotation(annotation *ast.Node) {
	switch {
	case annotation.First == nil:
	case annotation.First.Next == nil:
		annotation.First.Role = ast.AsValue
	default:
		call := Group(ast.Call, ast.AsValue, slices.Collect(annotation.Children())...)
		call.End = annotation.End
		SetChildren(annotation, call)
	}
}

// Operators gives the tokens of a node that was built as ast.Other the role of operator, and the node a kind.
func Operators(kind ast.Kind) func(*ast.Node) {
	return func(node *ast.Node) {
		node.Kind = kind
		for child := range node.All(ast.NoRole) {
			if child.Kind == ast.Token {
				child.Role = ast.AsOperator
			}
		}
	}
}

// PlainAssign drops the operator of an assignment if it is only "=".
func PlainAssign(assignment *ast.Node) {
	for child := range assignment.Children() {
		if child.Next != nil && child.Next.Role == ast.AsOperator && child.Next.Text() == "=" {
			child.Next = child.Next.Next
		}
	}
}

// Quoted gives a leaf the text between its first and last byte.
func Quoted(literal *ast.Node) {
	literal.First = nil
	if literal.End-literal.Start > 2 {
		Wrap(literal, ast.String, ast.NoRole)
		literal.Symbol = literal.First.Symbol
		literal.First.Kind, literal.First.Span = ast.Text, ast.Span{Start: literal.Start + 1, End: literal.End - 1}
	}
}

// Backticks makes a command in backticks a call of "`" with one string.
func Backticks(call *ast.Node) {
	if call.First == nil {
		return
	}
	parts := slices.Collect(call.Children())
	for _, part := range parts {
		part.Role = ast.NoRole
	}
	callee := &ast.Node{
		Kind: ast.Identifier, Role: ast.AsCallee, Source: call.Source,
		Span: ast.Span{Start: call.Start, End: call.Start + 1},
	}
	SetChildren(call, callee, Group(ast.String, ast.AsArgument, parts...))
}
