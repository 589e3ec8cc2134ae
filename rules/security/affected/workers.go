package affected

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// side is the head or the base: one program, and a solver for each core. Parsing is most of the work, and the
// program shares that. The solvers share nothing, so they need no locks, and none waits for another's summary.
type side struct {
	ctx     context.Context
	program *program.Program
	model   *model.Model
	solvers []*flow.Solver
}

func newSide(ctx context.Context, tree source.Tree, known *model.Model, unreadable func(string, error)) *side {
	return &side{
		ctx: ctx, program: program.New(ctx, tree, unreadable), model: known,
		solvers: make([]*flow.Solver, runtime.GOMAXPROCS(0)),
	}
}

func (s *side) solver(core int) *flow.Solver {
	if s.solvers[core] == nil {
		s.solvers[core] = flow.NewSolver(s.ctx, s.program, s.model)
	}
	return s.solvers[core]
}

// worker is one core's share of a search.
type worker struct {
	search *search
	core   int
}

func (w *worker) head() *flow.Solver { return w.search.head.solver(w.core) }
func (w *worker) base() *flow.Solver { return w.search.base.solver(w.core) }

// inParallel works through items on all cores. A panic in one reaches the caller.
//
// Items that stand together tend to need the same summaries, so each core has a stretch of its own, and helps with the
// others only once that is done.
func inParallel[T any](s *search, items []T, work func(*worker, T)) {
	cores := min(len(s.head.solvers), len(items))
	taken := make([]atomic.Int64, cores)
	var workers conc.WaitGroup
	for core := range cores {
		workers.Go(func() {
			w := &worker{s, core}
			for turn := range cores {
				owner := (core + turn) % cores
				stretch := items[owner*len(items)/cores : (owner+1)*len(items)/cores]
				for i := int(taken[owner].Add(1)); i <= len(stretch) &&
					s.head.ctx.Err() == nil; i = int(taken[owner].Add(1)) {
					work(w, stretch[i-1])
				}
			}
		})
	}
	workers.Wait()
}
