package affected

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/flow"
)

// There are two ways to find the unchanged code that a change affects. One asks what each changed function would do
// with any input, and goes up to the callers of those that now do worse. That is quick for most changes, but a function
// at the heart of a program leads to all of it. The other starts from every source in the project, as a scan does.
// Both find the same, so a search takes the first way until it has cost about as much as the second would.
const (
	leastAllowance   = 30_000
	allowancePerFile = 100
)

// effects returns what a function does with any input. It reports false once the search's allowance is spent.
func (s *search) effects(solver *flow.Solver, function *ir.Function, cause Place) (flow.Effects, bool) {
	for _, allowance := range []func() int64{func() int64 { return leastAllowance }, s.fullAllowance} {
		left := allowance() - s.spent.Load()
		if left <= 0 {
			continue
		}
		effects, steps, err := solver.Effects(function, int(left))
		if s.spent.Add(int64(steps)); err == nil {
			return effects, true
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsettled = append(s.unsettled, cause)
	return nil, false
}

func (s *search) fullAllowance() int64 {
	return leastAllowance + allowancePerFile*int64(len(s.head.program.Tree.Paths()))
}

// fromSources returns a job for each file that may hold a source, if the search has given the first way up.
func (s *search) fromSources() (jobs []job) {
	if s.unsettled == nil {
		return nil
	}
	cause := slices.MinFunc(s.unsettled, func(a, b Place) int { return a.compare(b) })
	s.unsettled, s.spreads = nil, returnsInput
	clear(s.asked)
	clear(s.spreadFrom)
	for _, path := range s.head.program.Tree.Paths() {
		if syntax.Detect(path, nil) != "" && !isTest(path) {
			jobs = append(jobs, job{path: path, cause: cause, wantsSources: true})
		}
	}
	return jobs
}

// grew reports whether a caller can have a finding with the head's version of a function that it cannot with the
// base's.
func (s *search) grew(w *worker, u unit) bool {
	if u.base == nil && u.head.Constructor && s.oldPaths[u.head.Module.Path] != "" {
		return len(u.head.Parameters) > 0 // the class may have had callers before
	}
	// Only changed code calls any other new function, unless the function overrides or implements one.
	if !u.mayHaveChanged || u.base == nil && !u.head.MayOverride() {
		return false
	}
	now, isKnown := s.effects(w.head(), u.head, u.cause)
	if !isKnown || u.base == nil {
		return now.ReachSinkIn(func(string) bool { return true })
	}
	old, isKnown := s.effects(w.base(), u.base, u.cause)
	return isKnown && now.Weaken(old)
}

// leadsToScannedSink reports whether a function passes what it is given to a sink in one of the scanned files.
func (s *search) leadsToScannedSink(w *worker, u unit) bool {
	effects, _ := s.effects(w.head(), u.head, u.cause)
	return effects.ReachSinkIn(func(path string) bool {
		_, isScanned := s.oldPaths[path]
		return isScanned
	})
}

// returnsInput reports whether a function returns input that it was not given.
func returnsInput(w *worker, u unit) bool {
	summary, _ := w.head().Entry(u.head)
	return !summary.TakesInput && summary.Result != nil && summary.Result.CarriesInput()
}
