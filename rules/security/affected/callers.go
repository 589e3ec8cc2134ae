package affected

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/flow"
)

// There are two ways to find the unchanged code that a change affects. One asks what each changed function would do
// with any input, and goes up to the callers of those that now do worse. That is quick for most changes, but a function
// at the heart of a program leads to all of it. The other starts from every source in the project, as a scan does.
// Both find the same, so a search takes the first way until it has cost about as much as the second would.
const (
	leastAllowance   = 30_000
	allowancePerFile = 200
)

// effects returns what a function does with any input. It reports false once the search's allowance is spent.
func (s *search) effects(solver *flow.Solver, function *ir.Function, cause Place) (flow.Effects, bool) {
	language := function.Module.Language
	spent := source.Remember(&s.memo, spentKey(language), func() *atomic.Int64 { return &atomic.Int64{} })
	// The larger allowance needs a list of all files, which most changes can do without.
	for _, isLarger := range []bool{false, true} {
		left := leastAllowance - spent.Load()
		if isLarger {
			left += allowancePerFile * int64(len(s.head.program.Files(language)))
		}
		if left <= 0 {
			continue
		}
		effects, steps, err := solver.Effects(function, int(left))
		if spent.Add(int64(steps)); err == nil {
			return effects, true
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if old, found := s.unsettled[language]; !found || cause.compare(old) < 0 {
		s.unsettled[language] = cause
	}
	return nil, false
}

// spentKey leads to the steps that went into the effects of one language's functions.
type spentKey syntax.Language

// fromSources returns a job for each file that may hold a source, in the languages for which the first way was given
// up.
func (s *search) fromSources() (jobs []job) {
	s.spreads = returnsInput
	clear(s.asked)
	clear(s.spreadFrom)
	for _, language := range slices.Sorted(maps.Keys(s.unsettled)) {
		for _, path := range s.head.program.Files(language) {
			jobs = append(jobs, job{path: path, cause: s.unsettled[language], wantsSources: true})
		}
	}
	clear(s.unsettled)
	return jobs
}

// grew reports whether a caller can have a finding with the head's version of a function that it cannot with the
// base's.
func (s *search) grew(w *worker, u unit) bool {
	if u.base == nil && u.head.Constructor && s.oldPaths[u.head.Module.Path] != "" {
		return len(u.head.Parameters) > 0 // the class may have had callers before
	}
	// Only changed code calls any other new function, unless the function overrides or implements one.
	if !u.mayHaveChanged || u.base == nil && !u.head.MayOverride() || isHandler(w, u.head) {
		return false
	}
	now, isKnown := s.effects(w.head(), u.head, u.cause)
	if !isKnown || u.base == nil {
		return now.ReachSinkIn(func(string) bool { return true })
	}
	old, isKnown := s.effects(w.base(), u.base, u.cause)
	return isKnown && now.Weaken(old)
}

// isHandler reports whether a framework passes input to all of a function's parameters, and gets none back.
// A caller can then add nothing to what the function's own entry finds.
func isHandler(w *worker, function *ir.Function) bool {
	summary, _ := w.head().Entry(function)
	provesSomething := len(summary.OnReturn)+len(summary.IfTrue)+len(summary.IfFalse) > 0
	return summary.TakesInput && !summary.TakesOthers &&
		(len(function.Decorators) > 0 || !provesSomething && (summary.Result == nil || !summary.Result.CarriesInput()))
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
