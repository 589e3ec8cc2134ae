package flow

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
)

func mayFold(node *ir.Node) bool { return node.Is(ir.Load, ir.Name, ir.Concat, ir.Binary) }

// observer gathers what the expressions of entries evaluate to.
type observer struct {
	values map[source.Span]*value.Value
	// unsteady holds the uses of variables that may have a value which the run does not see.
	unsteady map[source.Span]bool
}

// observe returns the value with which the run goes on.
func (o *observer) observe(node *ir.Node, v *value.Value, isEntry bool) *value.Value {
	if node.Is(ir.Load) && o.unsteady[node.Span] {
		v = value.Unknown
	}
	if isEntry && mayFold(node) {
		o.values[node.Span] = value.Join(o.values[node.Span], v)
	}
	return v
}

// unsteadyUses finds the variables that another function writes to, or that a try statement writes to twice, so that
// an exception may leave them in between.
func unsteadyUses(code *syntax.File) map[source.Span]bool {
	type write struct {
		try *ast.Node
		to  *syntax.Binding
	}
	uses, isUnsteady, written := map[*syntax.Binding][]source.Span{}, map[*syntax.Binding]bool{}, map[write]bool{}
	for name := range code.All(ast.Identifier) {
		binding := code.Lookup(name)
		if binding == nil || binding.Writes < 2 {
			continue
		}
		if uses[binding] = append(uses[binding], source.Span(name.Span)); name.Role != ast.AsTarget &&
			!name.Parent.Is(ast.Unary) {
			continue
		}
		owner, here := binding.Scope, write{name.Enclosing(ast.Try), binding}
		if !owner.Is(ast.Function) {
			owner = owner.Enclosing(ast.Function)
		}
		isUnsteady[binding] = isUnsteady[binding] || owner != name.Enclosing(ast.Function) || written[here]
		written[here] = here.try != nil
	}
	unsteady := map[source.Span]bool{}
	for binding, spans := range uses {
		for _, span := range spans {
			unsteady[span] = isUnsteady[binding]
		}
	}
	return unsteady
}
