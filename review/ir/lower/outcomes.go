package lower

import "github.com/vetdiff/vetdiff/review/syntax/ast"

// isOutcome reports whether the function around a variable treats it as an error or a flag: it is tested, compared with
// null, or returned last. Anything but a plain variable counts as one.
func (b *builder) isOutcome(target *ast.Node) bool {
	if b.tested == nil {
		b.tested = map[string]bool{}
		// The function's own node may be that of an outline, which lacks the body.
		body := target
		for body.Parent != nil && !body.Parent.Is(ast.Function) {
			body = body.Parent
		}
		for node := range body.Walk() {
			if node.Is(ast.Identifier) && isTested(node) {
				b.tested[node.Text()] = true
			}
		}
	}
	return !target.Is(ast.Identifier) || b.tested[target.Text()]
}

func isTested(name *ast.Node) bool {
	around := name.Parent
	switch around.Operator() {
	case "!", "&&", "||":
		return true
	case "==", "!=":
		return around.Child(ast.AsRight).Is(ast.Null)
	}
	return name.Role == ast.AsCondition || around.Is(ast.Return) && name.Next == nil ||
		around.Is(ast.Member) && around.Name() == "Error"
}
