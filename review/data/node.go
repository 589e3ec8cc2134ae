// Package data reads YAML, JSON, TOML, INI, XML and Dockerfiles into one kind of tree, in which each value knows
// where it stands. Package hclfile does the same for Terraform.
//
// A missing value is a nil Node, and every method accepts one, so look-ups can be chained:
//
//	root.At("services", "web", "privileged").IsTrue()
package data

import (
	"iter"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// Kind says what a Node holds.
type Kind uint8

const (
	// Null is a value that is written as empty.
	Null Kind = iota
	// Scalar is a text, number or flag. All are kept as text, so that 1.10 does not become 1.1.
	Scalar
	List
	Map
	// Unknown is a value that only running a program would give.
	Unknown
)

// Node is one value.
type Node struct {
	Kind Kind
	// Key is the name under which a Map holds the value, and KeyStart is where that name is written.
	Key      string
	KeyStart int
	// Value is a Scalar's text, without quotes and escapes.
	Value string
	// Span is where the value is written. For a YAML alias that is at its anchor.
	Span source.Span
	// Children are in the order of the file. A Map may hold a key several times, as XML does.
	Children []*Node
}

// Is reports whether the value exists and is of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// At descends through keys. Where a key is repeated the last one counts, as it does for most programs.
func (n *Node) At(keys ...string) *Node {
	for _, key := range keys {
		entries := n.Entries()
		n = nil
		for _, entry := range slices.Backward(entries) {
			if entry.Key == key {
				n = entry
				break
			}
		}
	}
	return n
}

// Entries returns the values of a Map.
func (n *Node) Entries() []*Node {
	if !n.Is(Map) {
		return nil
	}
	return n.Children
}

// Items returns the values of a List. Any other value but Null is a list of itself.
func (n *Node) Items() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Children
	}
	return []*Node{n}
}

// All returns every value at a path. It goes into each item of a list on the way, and into each repeat of a key.
// The key "*" stands for any.
func (n *Node) All(keys ...string) (found []*Node) {
	if len(keys) == 0 {
		return n.Items()
	}
	for _, item := range n.Items() {
		for _, entry := range item.Entries() {
			if entry.Key == keys[0] || keys[0] == "*" {
				found = append(found, entry.All(keys[1:]...)...)
			}
		}
	}
	return found
}

// Text returns the Scalar at a path, or nothing.
func (n *Node) Text(keys ...string) string {
	if n = n.At(keys...); n.Is(Scalar) {
		return n.Value
	}
	return ""
}

// Texts returns the Scalars among All.
func (n *Node) Texts(keys ...string) (texts []string) {
	for _, item := range n.All(keys...) {
		if item.Kind == Scalar {
			texts = append(texts, item.Value)
		}
	}
	return texts
}

// IsTrue reports whether the value is written as true.
func (n *Node) IsTrue() bool { return strings.EqualFold(n.Text(), "true") }

// IsFalse reports whether the value is written as false. A missing value is not.
func (n *Node) IsFalse() bool { return strings.EqualFold(n.Text(), "false") }

// Entry returns the span from the value's key to its end. Without a key before the value, it is the value's own.
func (n *Node) Entry() source.Span {
	if n.Key == "" || n.KeyStart > n.Span.Start {
		return n.Span
	}
	return source.Span{Start: n.KeyStart, End: n.Span.End}
}

// Walk yields the value and all below it, parents first.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { _ = n == nil || n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}
