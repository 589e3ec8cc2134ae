package lower

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// arm is one case of a switch. Without a test it is the default.
type arm struct {
	at           *ast.Node
	test, body   *ir.Node
	fallsThrough bool
}

// choice lowers a switch or a match.
func (b *builder) choice(node *ast.Node) *ir.Node {
	steps, subject := b.all(nil, node, ast.AsInit), (func() *ir.Node)(nil)
	if written := node.Child(ast.AsCondition); written != nil {
		var keep *ir.Node
		keep, subject = b.temporary(written, b.lower(written))
		if steps = append(steps, keep); node.Child(ast.AsTarget) != nil {
			steps = append(steps, b.bind(node, node.Child(ast.AsTarget), subject()))
		}
	}
	outer := b.breakOp
	if node.Type() != "match_statement" && node.Type() != "match_expression" {
		b.breakOp = ir.Leave
	}
	holder := node
	if body := node.Child(ast.AsBody); body != nil {
		holder = body
	}
	var arms []arm
	for written := range holder.Children() {
		switch {
		case written.Is(ast.Case, ast.Arm):
			test := b.armTest(written, subject)
			arms = append(arms, arm{written, test, b.group(written, ast.AsBody), written.Kind == ast.Case})
		case written.Is(ast.Block) && written.Role == ast.NoRole:
			arms = append(arms, arm{at: written, body: b.lower(written)}) // Ruby's else
		}
	}
	b.breakOp = outer
	return b.arms(node, steps, arms)
}

// armTest returns whether one of an arm's labels matches, or nil for the default.
func (b *builder) armTest(written *ast.Node, subject func() *ir.Node) (test *ir.Node) {
	for label := range written.All(ast.AsLabel) {
		choices := []*ast.Node{label}
		if label.Type() == "union_pattern" {
			choices = parts(label)
		}
		for _, choice := range choices {
			var matches *ir.Node
			switch {
			case subject == nil:
				matches = b.lower(choice)
			case choice.Type() == "match_pattern" && !choice.First.Is(ast.String, ast.Number):
				// A pattern binds names to parts of the subject, and may or may not match.
				matches = b.node(ir.Discard, choice, b.bind(choice, choice.First, subject()))
			default:
				matches = b.labelled(ir.Binary, choice, "==", subject(), b.lower(choice))
			}
			if test == nil {
				test = matches
			} else {
				test = b.node(ir.Or, choice, test, matches)
			}
		}
	}
	if guard := written.Child(ast.AsCondition); guard != nil && test != nil {
		return b.node(ir.And, guard, test, b.lower(guard))
	}
	return test
}

// arms spells a switch out as a row of branches in a block, which an arm leaves when it is done.
// An arm that falls through sets a flag, which lets the next one run whatever its test says.
func (b *builder) arms(node *ast.Node, steps []*ir.Node, arms []arm) *ir.Node {
	if at := slices.IndexFunc(arms, func(a arm) bool { return a.test == nil }); at >= 0 {
		arms = append(slices.Delete(slices.Clone(arms), at, at+1), arms[at])
	}
	// Labels that share a body become one test, so that what they all prove holds in it.
	for at := len(arms) - 2; at >= 0; at-- {
		empty, next := arms[at], &arms[at+1]
		if empty.fallsThrough && empty.body.Is(ir.Sequence) && len(empty.body.Operands) == 0 && next.test != nil {
			next.test = b.node(ir.Or, empty.at, empty.test, next.test)
			arms = slices.Delete(arms, at, at+1)
		}
	}
	clearResult, result := b.temporary(node, b.node(ir.Null, node))
	clearFlag, falling := b.temporary(node, b.labelled(ir.Boolean, node, "false"))
	row := []*ir.Node{clearFlag}
	for _, each := range arms {
		body := b.node(ir.Sequence, each.at, b.assign(each.at, result(), each.body), b.node(ir.Leave, each.at))
		if each.fallsThrough {
			body = b.node(ir.Sequence, each.at, each.body,
				b.assign(each.at, falling(), b.labelled(ir.Boolean, node, "true")))
		}
		if each.test == nil {
			row = append(row, body)
			continue
		}
		if each.fallsThrough {
			each.test = b.node(ir.Or, each.at, falling(), each.test)
		}
		row = append(row, b.node(ir.Branch, each.at, each.test, body))
	}
	block := b.node(ir.Block, node, b.node(ir.Sequence, node, row...))
	return b.node(ir.Sequence, node, append(steps, clearResult, block, result())...)
}
