package pattern

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Binding is the value of a metavariable, in a list. Nil is the empty list.
type Binding struct {
	Name, Text string
	// Span is where the text stands, or the name that resolves to it.
	Span ast.Span
	// variable is set if the text is a name that the file defines.
	variable *syntax.Binding
	// node is the code that it stands for, if that is one node. isString says that Text is a string's content.
	node     *ast.Node
	isString bool
	next     *Binding
}

// With returns the list with one more binding.
func (b *Binding) With(name, text string, span ast.Span) *Binding {
	return &Binding{Name: name, Text: text, Span: span, next: b}
}

// Bind returns the list with a metavariable bound to a text, unless it is bound to another. "$_" binds nothing.
func (b *Binding) Bind(name, text string, span ast.Span) (_ *Binding, agrees bool) {
	if name == "" || name == "$_" {
		return b, true
	}
	if old := b.Lookup(name); old != nil {
		return b, sameCode(old.Text, text)
	}
	return b.With(name, text, span), true
}

// Lookup returns a metavariable's binding, or nil.
func (b *Binding) Lookup(name string) *Binding {
	for b != nil && b.Name != name {
		b = b.next
	}
	return b
}

// Merged joins two lists, unless they bind a name differently.
func (b *Binding) Merged(other *Binding) (*Binding, bool) {
	for ; other != nil; other = other.next {
		if mine := b.Lookup(other.Name); mine == nil {
			added := *other
			added.next, b = b, &added
		} else if !mine.agrees(other) {
			return nil, false
		}
	}
	return b, true
}

// agrees is false for two variables that only share their name.
func (b *Binding) agrees(other *Binding) bool {
	return sameCode(b.Text, other.Text) && (b.variable == nil || other.variable == nil || b.variable == other.variable)
}

// sameCode compares two pieces of code, whatever their layout.
func sameCode(a, b string) bool {
	if a == b || a == "" || b == "" || a[0] != b[0] || a[len(a)-1] != b[len(b)-1] ||
		strings.ContainsRune("\"'`", rune(a[0])) {
		return a == b
	}
	return strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
}

func (b *Binding) equal(other *Binding) bool {
	for ; b != nil && other != nil; b, other = b.next, other.next {
		if b.Name != other.Name || b.Span != other.Span {
			return false
		}
	}
	return b == other
}

func bind(name, text string, span ast.Span, b *Binding, then continuation) bool {
	bound, agrees := b.Bind(name, text, span)
	return agrees && then(bound)
}

// bindNode also keeps which variable an identifier means.
func (m *matcher) bindNode(name string, n *ast.Node, b *Binding, then continuation) bool {
	if name == "$_" {
		return then(b)
	}
	bound := b.With(name, n.Text(), n.Span)
	if n.Is(ast.Word) {
		bound.Text = strings.TrimPrefix(bound.Text, ":") // Ruby's symbols
	}
	if bound.node = n; n.Is(ast.Identifier) {
		bound.variable = m.code.Lookup(n)
	}
	if old := b.Lookup(name); old != nil {
		return old.agrees(bound) && then(b)
	}
	return then(bound)
}
