package pattern

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// deepestSum bounds the constants that are added up to a string.
const deepestSum = 8

// constant matches a literal, also against a variable that holds only that.
func (m *matcher) constant(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if !p.Is(ast.String) {
		if n = m.valueOf(n); !n.Is(p.Kind) {
			return false
		}
		a, errA := strconv.ParseInt(p.Text(), 0, 64)
		c, errC := strconv.ParseInt(n.Text(), 0, 64)
		return (p.Text() == n.Text() || errA == nil && errC == nil && a == c) && then(b)
	}
	want, isPlain := p.StringValue()
	if p.form == literal && (!isPlain || want == "...") {
		return interpolates(p.Node) == interpolates(n) && m.same(p, n, b, then)
	}
	text, constant := m.stringOf(n, deepestSum)
	switch {
	case !constant:
		return false
	case p.regex != nil:
		return p.regex.MatchString(text) && then(b)
	case p.form == anyString:
		n = m.valueOf(n)
		span := n.Span
		if n.Is(ast.String) && n.First != nil && n.First.Next == nil {
			span = n.First.Span
		}
		return bind(p.name, text, span, b, func(bound *Binding) bool {
			if bound != b {
				bound.isString = true
			}
			return then(bound)
		})
	}
	return text == want && then(b)
}

func (m *matcher) valueOf(n *ast.Node) *ast.Node {
	if !n.Is(ast.Identifier) || n.Role == ast.AsTarget || m.options.NoConstants {
		return n
	}
	if value := m.code.Lookup(n).Value(); value != nil {
		return value
	}
	return cmp.Or(m.lastAssigned(n), n)
}

// lastAssigned returns what a statement shortly before an argument, in its own block, has put in its variable, or nil.
func (m *matcher) lastAssigned(argument *ast.Node) (value *ast.Node) {
	const longestBlock = 4000
	own := argument.Statement()
	if argument.Role != ast.AsArgument || own == nil || own.Start-own.Parent.Start > longestBlock {
		return nil
	}
	for earlier := own.Parent.First; earlier != own; earlier = earlier.Next {
		for node := range earlier.Walk() {
			if m.Spend() && node.Role == ast.AsTarget && node.Text() == argument.Text() {
				if value = node.Parent.Child(ast.AsValue); node.Parent.Operator() != "" ||
					node.Parent.Parent != earlier || !earlier.Is(ast.Statement, ast.Declaration) {
					value = nil
				}
			}
		}
	}
	return value
}

func (m *matcher) stringOf(n *ast.Node, depth int) (string, bool) {
	if n = m.valueOf(n); n.Is(ast.Binary) && n.Operator() == "+" && depth > 0 && m.Spend() {
		if right, constant := m.stringOf(n.Child(ast.AsRight), depth-1); constant {
			left, constant := m.stringOf(n.Child(ast.AsLeft), depth-1)
			return left + right, constant
		}
	}
	if text, constant := n.StringValue(); constant || !n.Is(ast.String) || depth == 0 || !m.Spend() {
		return text, constant
	}
	var text strings.Builder
	for piece := range n.Children() {
		characters, constant := m.stringOf(piece, depth-1)
		if !constant {
			return "", false
		}
		text.WriteString(characters)
	}
	return text.String(), true
}
