package pattern

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// sequence matches a list in order. An ellipsis takes any number of its nodes.
func (m *matcher) sequence(parts []*part, nodes []*ast.Node, b *Binding, then continuation) bool {
	if len(parts) == 0 {
		return len(nodes) == 0 && then(b)
	}
	if parts[0].form != anything {
		return len(nodes) > 0 && m.node(parts[0], nodes[0], b,
			func(b *Binding) bool { return m.sequence(parts[1:], nodes[1:], b, then) })
	}
	taken := 0
	if len(parts) == 1 {
		taken = len(nodes)
	}
	for ; taken <= len(nodes) && m.Spend(); taken++ {
		if bindAll(parts[0], nodes[:taken], b, func(b *Binding) bool {
			return m.sequence(parts[1:], nodes[taken:], b, then)
		}) {
			return true
		}
	}
	return false
}

func bindAll(ellipsis *part, nodes []*ast.Node, b *Binding, then continuation) bool {
	if len(nodes) == 0 {
		return bind(ellipsis.name, "", ast.Span{}, b, then)
	}
	span := ast.Span{Start: nodes[0].Start, End: max(nodes[0].End, nodes[len(nodes)-1].End)}
	return bind(ellipsis.name, nodes[0].Source.Text[span.Start:span.End], span, b, then)
}

// keyed matches arguments or entries: those with a key in any order, and the others in theirs.
func (m *matcher) keyed(parts []*part, nodes []*ast.Node, b *Binding, then continuation) bool {
	at := slices.IndexFunc(parts, func(p *part) bool { return p.Is(ast.Pair) && p.form == literal })
	if at < 0 {
		return m.sequence(parts, nodes, b, then)
	}
	for i, n := range nodes {
		if m.node(parts[at], n, b, func(b *Binding) bool {
			return m.keyed(without(parts, at), without(nodes, i), b, then)
		}) {
			return true
		}
	}
	return false
}

func without[T any](items []T, index int) []T {
	return slices.Delete(slices.Clone(items), index, index+1)
}

// subset matches each part against some node, in any order.
func (m *matcher) subset(parts []*part, nodes []*ast.Node, b *Binding, then continuation) bool {
	if len(parts) == 0 {
		return then(b)
	}
	if parts[0].form == anything {
		return bindAll(parts[0], nodes, b, func(b *Binding) bool { return m.subset(parts[1:], nodes, b, then) })
	}
	for i, n := range nodes {
		if m.decorated(parts[0], n, b, func(b *Binding) bool {
			return m.subset(parts[1:], without(nodes, i), b, then)
		}) {
			return true
		}
	}
	return false
}

// decorated is node, except that a decorator without parentheses counts as one with no arguments.
func (m *matcher) decorated(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if call := p.only(ast.AsValue); p.Is(ast.Decorator) && n.Is(ast.Decorator) && call != nil && call.Is(ast.Call) &&
		!n.Child(ast.AsValue).Is(ast.Call) {
		return m.node(call.only(ast.AsCallee), n.Child(ast.AsValue), b, func(b *Binding) bool {
			return m.sequence(call.byRole[ast.AsArgument], nil, b, then)
		})
	}
	return m.node(p, n, b, then)
}

func statementsOf(parent *ast.Node) []*ast.Node {
	if parent.Is(ast.Case, ast.Arm) {
		return slices.Collect(parent.All(ast.AsBody))
	}
	var statements []*ast.Node
	for child := range parent.Children() {
		// Each line of Go's import block is a statement.
		if child.Type() == "import_declaration" && !child.Is(ast.Import) {
			statements = append(statements, slices.DeleteFunc(slices.Collect(child.Children()),
				func(line *ast.Node) bool { return !line.Is(ast.Import) })...)
		} else {
			statements = append(statements, child)
		}
	}
	return statements
}

// statements matches statements in a row. After an ellipsis they may stand in nested blocks too, so the list is
// flattened: isFlat says that each statement is followed by those within it. isOpen allows further statements after
// the last part, as an unnamed ellipsis before it does.
func (m *matcher) statements(
	parts []*part, nodes []*ast.Node, isFlat, isOpen bool, b *Binding, then continuation,
) bool {
	switch {
	case len(parts) == 0:
		return (isOpen || len(nodes) == 0) && then(b)
	case parts[0].form != anything:
		return len(nodes) > 0 && m.node(parts[0], nodes[0], b, func(b *Binding) bool {
			rest := nodes[1:]
			// What directly follows a statement is not within it.
			for len(rest) > 0 && nodes[0].Contains(rest[0].Span) && (len(parts) == 1 || parts[1].form != anything) {
				rest = rest[1:]
			}
			m.end = nodes[0].End
			return m.statements(parts[1:], rest, isFlat, isOpen, b, then)
		})
	case len(parts) == 1:
		if len(nodes) > 0 {
			m.end = nodes[len(nodes)-1].End
		}
		return bindAll(parts[0], nodes, b, then)
	}
	if !isFlat && parts[0].name == "" {
		nodes, isFlat, isOpen = m.flattened(nodes), true, true
	}
	for taken := 0; taken <= len(nodes) && m.Spend(); taken++ {
		if bindAll(parts[0], nodes[:taken], b, func(b *Binding) bool {
			return m.statements(parts[1:], nodes[taken:], isFlat, isOpen, b, then)
		}) {
			return true
		}
	}
	return false
}

func (m *matcher) flattened(statements []*ast.Node) (flat []*ast.Node) {
	for _, statement := range statements {
		for node := range statement.Walk() {
			if (node == statement || node.IsStatement() || node.Role == ast.AsInit) && m.Spend() {
				flat = append(flat, node)
			}
		}
	}
	return flat
}
