package lower

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func (b *builder) statement(node *ast.Node) *ir.Node {
	switch node.Kind {
	case ast.Module, ast.Block:
		return b.sequence(node)
	case ast.Statement, ast.Export:
		return b.group(node, ast.AsValue)
	case ast.Declaration:
		return b.group(node, ast.NoRole)
	case ast.Define, ast.Assign:
		return b.assignment(node)
	case ast.Import:
		return b.imports(node)
	case ast.If, ast.Conditional:
		return b.branch(node)
	case ast.Switch:
		return b.choice(node)
	case ast.Loop:
		return b.loop(node)
	case ast.Try:
		return b.try(node, b.after(node, ast.AsInit, b.group(node, ast.AsBody)))
	case ast.With:
		return b.after(node, ast.AsInit, b.group(node, ast.AsBody))
	case ast.Comprehension:
		return b.comprehension(node)
	case ast.Return:
		return b.node(ir.Return, node, b.results(node))
	case ast.Throw:
		return b.node(ir.Throw, node, b.results(node))
	case ast.Break:
		return b.node(max(b.breakOp, ir.Break), node)
	case ast.Continue:
		return b.node(ir.Continue, node)
	case ast.Token, ast.Global, ast.Debugger:
		return b.nothing(node)
	case ast.Error:
		return b.damaged(node)
	}
	if node.Type() == "assert_statement" {
		return b.node(ir.Branch, node, b.value(part(node, 0)), nil, b.node(ir.Throw, node))
	}
	if node.Type() == "yield" || node.Type() == "yield_expression" {
		return b.node(ir.Yield, node, b.lower(part(node, 0)))
	}
	if children := parts(node); len(children) != 1 {
		return b.node(ir.Mix, node, b.each(children)...)
	}
	return b.lower(part(node, 0))
}

func (b *builder) sequence(node *ast.Node) *ir.Node {
	return b.node(ir.Sequence, node, b.each(parts(node))...)
}

// damaged lowers text that did not parse. Each piece may run or not, so a return in it ends nothing.
func (b *builder) damaged(node *ast.Node) *ir.Node {
	pieces := b.each(parts(node))
	for i, piece := range pieces {
		pieces[i] = b.node(ir.Branch, node, b.node(ir.Discard, node), piece)
	}
	return b.node(ir.Mix, node, pieces...)
}

// group lowers the children with a role as one node.
func (b *builder) group(node *ast.Node, role ast.Role) *ir.Node {
	children := b.all(nil, node, role)
	if len(children) == 1 {
		return children[0]
	}
	return b.node(ir.Sequence, node, children...)
}

// optional is group, or nil if there is no child with the role.
func (b *builder) optional(node *ast.Node, role ast.Role) *ir.Node {
	if node.Child(role) == nil {
		return nil
	}
	return b.group(node, role)
}

// after puts the children with a role before a node.
func (b *builder) after(node *ast.Node, role ast.Role, last *ir.Node) *ir.Node {
	if node.Child(role) == nil {
		return last
	}
	return b.node(ir.Sequence, node, append(b.all(nil, node, role), last)...)
}

// results lowers what a statement returns: nothing, a value, or a tuple.
func (b *builder) results(node *ast.Node) *ir.Node {
	switch values := b.all(nil, node, ast.AsValue); len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	default:
		return b.labelled(ir.Collection, node, "tuple", values...)
	}
}

func (b *builder) branch(node *ast.Node) *ir.Node {
	steps := b.all(nil, node, ast.AsInit)
	test := b.value(node.Child(ast.AsCondition))
	if node.Kind == ast.Conditional && node.Child(ast.AsThen) == nil {
		return b.node(ir.Or, node, test, b.group(node, ast.AsElse)) // `a ?: b`
	}
	branch := b.node(ir.Branch, node, test, b.optional(node, ast.AsThen), b.optional(node, ast.AsElse))
	if steps == nil {
		return branch
	}
	return b.node(ir.Sequence, node, append(steps, branch)...)
}

func (b *builder) loop(node *ast.Node) *ir.Node {
	steps, round := b.all(nil, node, ast.AsInit), []*ir.Node(nil)
	if node.Child(ast.AsValue) != nil {
		keep, collection := b.temporary(node, b.group(node, ast.AsValue))
		steps, round = append(steps, keep), b.loopVariables(node, collection)
	}
	outer := b.breakOp
	b.breakOp = ir.Break
	test := b.optional(node, ast.AsCondition)
	if test != nil && (node.Type() == "until" || node.Type() == "until_modifier") {
		test = b.node(ir.Not, node, test)
	}
	body := b.node(ir.Sequence, node, b.all(round, node, ast.AsBody)...)
	b.breakOp = outer
	steps = append(steps, b.node(ir.Loop, node, test, body, b.optional(node, ast.AsUpdate)))
	return b.node(ir.Sequence, node, b.all(steps, node, ast.AsElse)...)
}

// loopVariables binds the variables of a loop over a collection: a key and a value, or one of the two.
func (b *builder) loopVariables(loop *ast.Node, collection func() *ir.Node) (steps []*ir.Node) {
	targets := slices.Collect(loop.All(ast.AsTarget))
	if len(targets) == 1 && targets[0].Type() == "pair" {
		targets = parts(targets[0])
	}
	for i, target := range targets {
		op := ir.Element
		if i < len(targets)-1 || loop.Operator() == "in" {
			op = ir.Key
		}
		value := b.cast(target, b.node(op, target, collection()), b.typeOf(loop.Child(ast.AsType)))
		steps = append(steps, b.bind(target, target, value))
	}
	return steps
}

func (b *builder) comprehension(node *ast.Node) *ir.Node {
	var steps []*ir.Node
	for clause := range node.Children() {
		if clause.Kind == ast.Loop {
			keep, collection := b.temporary(clause, b.group(clause, ast.AsValue))
			steps = append(append(steps, keep), b.loopVariables(clause, collection)...)
		} else if clause.Role == ast.AsCondition {
			steps = append(steps, b.node(ir.Assume, clause, b.lower(clause)))
		}
	}
	return b.node(ir.Comprehension, node, append(steps, b.value(node.Child(ast.AsBody)))...)
}

// try puts a node's handlers around a body. Any one of them may be the one that runs.
func (b *builder) try(node *ast.Node, body *ir.Node) *ir.Node {
	var handlers *ir.Node
	for handler := range node.Children() {
		if handler.Kind != ast.Catch {
			continue
		}
		if lowered := b.group(handler, ast.AsBody); handlers == nil {
			handlers = lowered
		} else {
			handlers = b.node(ir.Branch, handler, b.node(ir.Discard, handler), handlers, lowered)
		}
	}
	return b.node(ir.Try, node, body, handlers, b.optional(node, ast.AsElse), b.optional(node, ast.AsFinally))
}
