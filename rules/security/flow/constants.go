package flow

import (
	"context"
	"sync"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Constants tells which expressions of one file are constant, for rules that match syntax. It looks at no other file,
// and runs a function only when asked about it. It is safe for concurrent use.
type Constants struct {
	file *source.File

	mu     sync.Mutex
	solver *Solver
	// ran holds the functions that have been run, each with the error that ended it.
	ran map[*ir.Function]error
}

// noSources has only the rows that say how values are passed on.
var noSources = &model.Model{Bare: true}

// ConstantsOf does no work yet.
func ConstantsOf(file *source.File) *Constants {
	return &Constants{file: file, ran: map[*ir.Function]error{}}
}

// At returns the value that the expression at a span has whenever it is evaluated, or nil if there is no such constant.
func (c *Constants) At(ctx context.Context, span source.Span) (*value.Value, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.solver == nil {
		// The caller has parsed the file, and has reported it if that fails.
		c.solver = NewSolver(ctx, program.New(ctx, source.Alone(c.file), func(string, error) {}), noSources)
		c.solver.observed = map[source.Span]*value.Value{}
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
		c.ran[function] = c.solver.err
	}
	if v := c.solver.observed[span]; v != nil && v.IsConstant() {
		return v, c.ran[function]
	}
	return nil, c.ran[function]
}
