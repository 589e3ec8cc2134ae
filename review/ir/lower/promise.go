package lower

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// A promise stands for the value that it comes to hold. So JavaScript's `new Promise(resolve => resolve(x))` becomes:
//
//	outcome = new Promise(); new Promise(resolve => { outcome = x }); outcome

// promise lowers the making of a promise. It returns nil for any other object.
func promise(b *builder, node *ast.Node) *ir.Node {
	resolve := node.Argument(0).Child(ast.AsParameter)
	if node.Child(ast.AsCallee).Text() != "Promise" || resolve == nil {
		return nil
	}
	outcome := b.newVariable("", node)
	b.outcomes[resolve] = outcome
	defer delete(b.outcomes, resolve)
	pending := b.assign(node, b.load(node, outcome), b.node(ir.New, node, b.value(node.Child(ast.AsCallee))))
	return b.node(ir.Sequence, node, pending, b.call(node), b.load(node, outcome))
}

// settlement lowers a call of a promise's first function. It returns nil for any other call.
func settlement(b *builder, call *ast.Node) *ir.Node {
	callee := call.Child(ast.AsCallee)
	if len(b.outcomes) == 0 || !callee.Is(ast.Identifier) || call.Argument(0) == nil {
		return nil
	}
	if binding := b.code.Lookup(callee); binding != nil && b.outcomes[binding.Definition] != nil {
		return b.assign(call, b.load(call, b.reach(b.outcomes[binding.Definition])), b.value(call.Argument(0)))
	}
	return nil
}
