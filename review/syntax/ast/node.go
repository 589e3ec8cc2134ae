package ast

import (
	"iter"
	"strings"
)

// Span is the bytes Start to End of the text, End excluded. It converts to source.Span.
type Span struct{ Start, End int }

// Contains reports whether the other span lies within this one.
func (s Span) Contains(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Source is what the nodes of one tree share.
type Source struct {
	Text string
	// Types names the grammar's symbols.
	Types []string
}

// Node is a piece of syntax. Its methods accept a nil node, so look-ups can be chained.
// A finished tree is shared between goroutines and must not be changed.
type Node struct {
	Kind   Kind
	Role   Role
	Symbol uint16
	Span
	// First is the first child, and Next the following sibling.
	Parent, First, Next *Node
	Source              *Source
}

// Is reports whether the node exists and has one of the kinds.
func (n *Node) Is(kinds ...Kind) bool {
	if n != nil {
		for _, kind := range kinds {
			if n.Kind == kind {
				return true
			}
		}
	}
	return false
}

// Text returns the node's source text.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.Source.Text[n.Start:n.End]
}

// Type returns the grammar's name for the node, such as "defer_statement".
func (n *Node) Type() string {
	if n == nil || int(n.Symbol) >= len(n.Source.Types) {
		return ""
	}
	return n.Source.Types[n.Symbol]
}

// Child returns the first child with a role, or nil.
func (n *Node) Child(role Role) *Node {
	for child := range n.Children() {
		if child.Role == role {
			return child
		}
	}
	return nil
}

// ChildOfType returns the first child with a grammar's name, or nil.
func (n *Node) ChildOfType(name string) *Node {
	for child := range n.Children() {
		if child.Type() == name {
			return child
		}
	}
	return nil
}

// Children yields the children in order.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for child := n.First; child != nil; child = child.Next {
			if !yield(child) {
				return
			}
		}
	}
}

// All yields the children with a role.
func (n *Node) All(role Role) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := range n.Children() {
			if child.Role == role && !yield(child) {
				return
			}
		}
	}
}

// Walk yields the node and its descendants, parents first.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil && yield(at); {
			if at.First != nil {
				at = at.First
				continue
			}
			for at != n && at.Next == nil {
				at = at.Parent
			}
			if at == n {
				return
			}
			at = at.Next
		}
	}
}

// Enclosing returns the nearest ancestor of one of the kinds, or nil.
func (n *Node) Enclosing(kinds ...Kind) *Node {
	if n == nil {
		return nil
	}
	at := n.Parent
	for at != nil && !at.Is(kinds...) {
		at = at.Parent
	}
	return at
}

// IsStatement reports whether the node stands as a statement: in a block, or as the only one of a branch.
func (n *Node) IsStatement() bool {
	switch {
	case n == nil || n.Kind == Block:
		return false
	case n.Parent.Is(Module, Block):
		return true
	case n.Parent.Is(If, Loop, Case, Arm):
		return n.Role == AsThen || n.Role == AsElse || n.Role == AsBody
	}
	return n.Kind == Statement
}

// Statement returns the innermost statement that is or holds the node, or nil.
func (n *Node) Statement() *Node {
	for n != nil && !n.IsStatement() {
		n = n.Parent
	}
	return n
}

// Conditions yields, innermost first, the condition of each `if` that the node is a branch of,
// and whether the node runs when it holds.
func (n *Node) Conditions() iter.Seq2[*Node, bool] {
	return func(yield func(*Node, bool) bool) {
		for at := n; at != nil; at = at.Parent {
			if at.Parent.Is(If, Conditional) && (at.Role == AsThen || at.Role == AsElse) {
				if condition := at.Parent.Child(AsCondition); condition != nil && !yield(condition, at.Role == AsThen) {
					return
				}
			}
		}
	}
}

// String shows the tree below the node on one line.
func (n *Node) String() string {
	if n == nil {
		return "nil"
	}
	label := n.Kind.String()
	if n.Kind == Other {
		label = n.Type()
	}
	if n.Role != NoRole {
		label = n.Role.String() + ":" + label
	}
	if n.First == nil {
		return label + "<" + n.Text() + ">"
	}
	var parts []string
	for child := range n.Children() {
		parts = append(parts, child.String())
	}
	return label + "(" + strings.Join(parts, " ") + ")"
}
