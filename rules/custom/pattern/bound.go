package pattern

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// FindWithin returns each way in which the pattern matches in the code that a metavariable stands for.
func (p *Pattern) FindWithin(target *Target, bound *Binding, budget *Budget) []Match {
	// A name may be a member's, or a part of what an import resolves to, and is then no expression of the file.
	if root := p.roots[0]; len(p.roots) == 1 && root.form == literal && root.dotted != nil &&
		strings.TrimPrefix(root.Text(), "$") == strings.TrimPrefix(bound.Text, "$") {
		return []Match{{Span: bound.Span}}
	}
	part := &Target{code: target.code, constants: target.constants, byKind: map[ast.Kind][]*ast.Node{}}
	target.Visit(bound.Span, func(node *ast.Node) bool {
		part.byKind[node.Kind] = append(part.byKind[node.Kind], node)
		return budget.Spend()
	})
	return p.Find(part, budget)
}

// Visit calls enter for each outermost node within a span, and for the children of those for which it is true.
func (t *Target) Visit(span ast.Span, enter func(*ast.Node) bool) {
	var visit func(*ast.Node)
	visit = func(node *ast.Node) {
		if node.End <= span.Start || node.Start >= span.End || span.Contains(node.Span) && !enter(node) {
			return
		}
		for child := range node.Children() {
			visit(child)
		}
	}
	if t != nil {
		for child := range t.code.Root.Children() {
			visit(child)
		}
	}
}

// Constant returns the value that a metavariable's code is known to have, and whether that is a string.
// Otherwise it returns the code. The target is nil for a file that is not code.
func (t *Target) Constant(bound *Binding, budget *Budget) (text string, isString bool) {
	if t == nil || bound.node == nil {
		return bound.Text, bound.isString
	}
	text, kind := (&matcher{Target: t, Budget: budget}).valueOf(bound.node)
	if kind == ast.String || kind == ast.Number || kind == ast.Boolean {
		return text, kind == ast.String
	}
	return bound.Text, false
}

// HasType reports whether a metavariable stands for an expression of a type.
func (t *Target) HasType(bound *Binding, want string, budget *Budget) bool {
	return t != nil && bound.node != nil && (&matcher{Target: t, Budget: budget}).hasType(bound.node, want)
}

// Moved returns the list with other spans, for a text that stands within another.
func (b *Binding) Moved(move func(ast.Span) ast.Span) *Binding {
	if b == nil {
		return nil
	}
	return b.next.Moved(move).With(b.Name, b.Text, move(b.Span))
}
