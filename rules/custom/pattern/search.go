package pattern

import (
	"context"
	"fmt"
	"slices"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/flow"
)

// MaxSteps is how many comparisons one rule may make in one file.
const MaxSteps = 20_000_000

// Target is a file that is ready to be searched. It is safe for concurrent use.
type Target struct {
	code      *syntax.File
	constants *flow.Constants
	byKind    map[ast.Kind][]*ast.Node
}

// NewTarget indexes a file, given with its syntax.
func NewTarget(file *source.File, code *syntax.File) *Target {
	t := &Target{code: code, constants: flow.ConstantsOf(file, code), byKind: map[ast.Kind][]*ast.Node{}}
	for node := range code.Root.Walk() {
		t.byKind[node.Kind] = append(t.byKind[node.Kind], node)
	}
	return t
}

// Budget bounds the work of one rule in one file.
type Budget struct {
	Context context.Context
	steps   int
	// Err is set once the budget is spent or the context has ended.
	Err error
}

// Spend counts one comparison, and reports whether to go on.
func (b *Budget) Spend() bool {
	if b.steps++; b.steps%8192 == 0 && b.Err == nil {
		if b.Err = b.Context.Err(); b.steps > MaxSteps {
			b.Err = fmt.Errorf("matching takes more than %d steps; make the pattern more specific", MaxSteps)
		}
	}
	return b.Err == nil
}

// Match is a stretch of code with what the metavariables stand for.
type Match struct {
	ast.Span
	Bindings *Binding
}

// matcher is one search. Its methods call `then` for each way to match, until that returns true.
type matcher struct {
	*Target
	*Budget
	options Options
	// followed counts the variables that now stand for their expressions.
	followed int
	// end is where the last statement that was matched ends.
	end int
}

type continuation = func(*Binding) bool

// Find returns each way in which the pattern matches.
func (p *Pattern) Find(target *Target, budget *Budget) (found []Match) {
	m := &matcher{Target: target, Budget: budget, options: p.Options}
	fromHere := 0
	add := func(span ast.Span, bindings *Binding) bool {
		if !slices.ContainsFunc(found[fromHere:], func(old Match) bool {
			return !m.Spend() || old.Span == span && old.Bindings.equal(bindings)
		}) {
			found = append(found, Match{span, bindings})
		}
		return false
	}
	if len(p.roots) == 1 {
		for _, node := range m.candidates(p.roots[0]) {
			fromHere = len(found)
			m.node(p.roots[0], node, nil, func(b *Binding) bool { return add(node.Span, b) })
		}
		return found
	}
	for _, parent := range m.ofKinds(ast.Module, ast.Block, ast.Case, ast.Arm) {
		statements := statementsOf(parent)
		for i, first := range statements {
			fromHere = len(found)
			m.statements(p.roots, statements[i:], false, true, nil, func(b *Binding) bool {
				return add(ast.Span{Start: first.Start, End: max(m.end, first.End)}, b)
			})
			if p.roots[0].form == anything {
				break
			}
		}
	}
	return found
}

func (t *Target) ofKinds(kinds ...ast.Kind) (nodes []*ast.Node) {
	for _, kind := range kinds {
		nodes = append(nodes, t.byKind[kind]...)
	}
	return nodes
}

// candidates returns the nodes that a pattern may match as a whole.
func (t *Target) candidates(p *part) []*ast.Node {
	switch {
	case p.form == metavariable || p.form == within:
		return t.ofKinds(ast.Identifier, ast.Member, ast.Index, ast.Call, ast.New, ast.String, ast.Number, ast.Boolean,
			ast.Null, ast.Binary, ast.Unary, ast.Cast, ast.Conditional, ast.List, ast.Map, ast.Assign)
	case p.dotted != nil:
		return t.ofKinds(ast.Identifier, ast.Member)
	case p.Is(ast.Assign, ast.Define):
		return t.ofKinds(ast.Assign, ast.Define)
	case p.Is(ast.List):
		return t.ofKinds(ast.List, ast.Map)
	case p.Is(ast.String):
		return t.ofKinds(ast.String, ast.Identifier, ast.Binary)
	case p.Is(ast.Number, ast.Boolean):
		return t.ofKinds(p.Kind, ast.Identifier)
	}
	return t.byKind[p.Kind]
}
