package flow

import (
	"context"
	"sync"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Constants tells which expressions of one file are constant, for rules that match syntax. It looks at no other file,
// and runs a function only when asked about it. It is safe for concurrent use.
type Constants struct {
	file *source.File
	code *syntax.File

	mu     sync.Mutex
	solver *Solver
	// ran holds the functions that have been run, each with the error that ended it.
	ran map[*ir.Function]error
}

// noSources has only the rows that say how values are passed on.
var noSources = &model.Model{Bare: true}

// ConstantsOf does no work yet. The code is that of the whole file.
func ConstantsOf(file *source.File, code *syntax.File) *Constants {
	return &Constants{file: file, code: code, ran: map[*ir.Function]error{}}
}

// At returns the value that the expression at a span has whenever it is evaluated, or nil if there is no such constant.
func (c *Constants) At(ctx context.Context, span source.Span) (*value.Value, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.solver == nil {
		// The caller has parsed the file, and has reported it if that fails.
		c.solver = NewSolver(ctx, program.New(ctx, source.Alone(c.file), func(string, error) {}), noSources)
		c.solver.observer = &observer{values: map[source.Span]*value.Value{}, unsteady: unsteadyUses(c.code)}
	}
	module := c.solver.program.Module(c.file.Path)
	if module == nil {
		return nil, nil
	}
	function := module.FunctionAt(span.Start)
	if _, hasRun := c.ran[function]; !hasRun {
		c.solver.ctx = ctx
		c.solver.start()
		c.solver.entry(function)
		c.evaluateTheRest(function)
		c.ran[function] = c.solver.err
	}
	if v := c.solver.observer.values[span]; v != nil && v.IsConstant() {
		return v, c.ran[function]
	}
	return nil, c.ran[function]
}

// evaluateTheRest takes by themselves the expressions that the run has not come to, such as a parameter's default or
// what follows an exit. A variable then counts only if it is assigned once.
func (c *Constants) evaluateTheRest(function *ir.Function) {
	roots := []*ir.Node{function.Code().Body}
	for _, parameter := range function.Parameters {
		roots = append(roots, parameter.Default)
	}
	for _, root := range roots {
		for node := range root.Walk() {
			if seen := c.solver.observer.values; mayFold(node) && seen[node.Span] == nil {
				seen[node.Span] = newFrame(c.solver, function).eval(node)
			}
		}
	}
	for _, inner := range function.Code().Inner {
		if !inner.IsTop() {
			c.evaluateTheRest(inner)
		}
	}
}
