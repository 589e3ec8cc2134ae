package ast

import (
	"iter"
	"strconv"
	"strings"
)

// Name returns the last name in a node: "c" for a.b.c, for a call of it, and for a definition
// of c. A function without a name takes that of the variable or key that it is assigned to.
func (n *Node) Name() string {
	if n == nil {
		return ""
	}
	switch n.Kind {
	case Identifier, Word:
		return n.Text()
	case Call, New:
		return n.Child(AsCallee).Name()
	case Decorator, Spread:
		return n.Child(AsValue).Name()
	case Parameter, Define, Assign:
		return n.Child(AsTarget).Name()
	case Pair:
		if text, constant := n.Child(AsKey).StringValue(); constant {
			return text
		}
		return n.Child(AsKey).Name()
	case Function, Class:
		if n.Child(AsName) == nil && n.Role == AsValue && n.Parent.Is(Define, Assign, Pair) {
			return n.Parent.Name()
		}
	}
	return n.Child(AsName).Name()
}

// Operator returns the text of the node's operator, or "".
func (n *Node) Operator() string { return n.Child(AsOperator).Text() }

// HasModifier reports whether the node carries a keyword such as "static".
func (n *Node) HasModifier(word string) bool {
	for modifier := range n.All(AsModifier) {
		if modifier.Text() == word {
			return true
		}
	}
	return false
}

// Receiver returns what a call's method is called on, or nil.
func (n *Node) Receiver() *Node { return n.Child(AsCallee).Child(AsObject) }

// Argument returns a call's positional argument, counted from 0, or nil.
func (n *Node) Argument(position int) *Node {
	for argument := range n.All(AsArgument) {
		if argument.Kind == Pair {
			continue
		}
		if position == 0 {
			return argument
		}
		position--
	}
	return nil
}

// Keyword returns the value of a call's keyword argument or of a map's entry, or nil.
func (n *Node) Keyword(name string) *Node {
	for child := range n.Children() {
		if child.Kind == Pair && child.Name() == name {
			return child.Child(AsValue)
		}
	}
	return nil
}

// Variables yields the identifiers that a target binds, through any destructuring.
func (n *Node) Variables() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.variables(yield) }
}

func (n *Node) variables(yield func(*Node) bool) bool {
	switch {
	case n.Is(Identifier):
		return yield(n)
	case n.Is(Assign, Define, Parameter):
		return n.Child(AsTarget).variables(yield)
	case n.Is(List, Map, Pair, Spread, Other):
		for child := range n.Children() {
			if child.Role != AsKey && child.Role != AsType && !child.variables(yield) {
				return false
			}
		}
	}
	return true
}

// StringValue returns the characters of a string literal that interpolates nothing.
func (n *Node) StringValue() (string, bool) {
	if n.Is(Text) {
		return n.characters(), true
	}
	if !n.Is(String) {
		return "", false
	}
	if n.First != nil && n.First.Next == nil {
		return n.First.StringValue()
	}
	var text strings.Builder
	for part := range n.Children() {
		characters, constant := part.StringValue()
		if !constant {
			return "", false
		}
		text.WriteString(characters)
	}
	return text.String(), true
}

// characters decodes the escapes that the languages share and leaves the others as they are.
func (n *Node) characters() string {
	rest := n.Text()
	if !strings.Contains(rest, `\`) || n.Parent.isRaw() {
		return rest
	}
	var text strings.Builder
	for {
		plain, _, found := strings.Cut(rest, `\`)
		text.WriteString(plain)
		rest = rest[len(plain):]
		if !found {
			return text.String()
		}
		quote := byte('"')
		if strings.HasPrefix(rest, `\'`) {
			quote = '\''
		}
		character, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			character, tail = '\\', rest[1:]
		}
		text.WriteRune(character)
		rest = tail
	}
}

func (n *Node) isRaw() bool {
	prefix := n.Text()[:max(0, strings.IndexAny(n.Text(), "\"'`"))]
	return strings.ContainsAny(prefix, "rR") || strings.HasPrefix(n.Type(), "raw")
}
