package pattern

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
)

// constant matches a literal, also against a variable that holds only that.
func (m *matcher) constant(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if !p.Is(ast.String) {
		text, kind := m.valueOf(n)
		a, errA := strconv.ParseInt(p.Text(), 0, 64)
		c, errC := strconv.ParseInt(text, 0, 64)
		// The analysis spells True and None in its own way.
		isSame := strings.EqualFold(p.Text(), text) || kind == ast.Null || errA == nil && errC == nil && a == c
		return kind == p.Kind && isSame && then(b)
	}
	want, isPlain := p.StringValue()
	if p.form == literal && (!isPlain || want == "...") {
		return interpolates(p.Node) == interpolates(n) && m.same(p, n, b, then)
	}
	text, kind := m.valueOf(n)
	switch {
	case kind != ast.String:
		return false
	case p.regex != nil:
		return p.regex.MatchString(text) && then(b)
	case p.form == anyString:
		n = m.assigned(n)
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

// assigned returns the expression that a variable is given if that happens just once, and else the node itself.
func (m *matcher) assigned(n *ast.Node) *ast.Node {
	if !n.Is(ast.Identifier) || n.Role == ast.AsTarget || m.options.NoConstants {
		return n
	}
	return cmp.Or(m.code.Lookup(n).Value(), n)
}

// valueOf returns a literal's text and kind, also for an expression that is known to come out as that literal.
// Of any other node it returns its own.
func (m *matcher) valueOf(n *ast.Node) (text string, kind ast.Kind) {
	if text, isPlain := m.assigned(n).StringValue(); isPlain {
		return text, ast.String
	}
	if m.mayFold(n) && m.Spend() {
		folded, err := m.constants.At(m.Context, source.Span(n.Span))
		if m.Err = err; folded != nil {
			return folded.Text, kindsOfConstant[folded.Constant]
		}
	}
	if n = m.assigned(n); n == nil || n.Is(ast.String) {
		return "", ast.Other
	}
	return n.Text(), n.Kind
}

var kindsOfConstant = [...]ast.Kind{
	value.AText: ast.String, value.ANumber: ast.Number, value.ABoolean: ast.Boolean, value.ANull: ast.Null,
}

// mayFold spares most nodes the analysis, such as literals, calls and parameters.
func (m *matcher) mayFold(n *ast.Node) bool {
	switch {
	case m.options.NoConstants || n == nil || n.Role == ast.AsTarget:
		return false
	case !n.Is(ast.Identifier):
		return n.Is(ast.Binary, ast.String)
	}
	binding := m.code.Lookup(n)
	if binding == nil {
		return n.Role == ast.AsArgument // JavaScript needs no declaration
	}
	return binding.Writes > 1 || binding.Value().Is(ast.Identifier, ast.Binary, ast.String)
}
