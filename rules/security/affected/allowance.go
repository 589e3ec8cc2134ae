package affected

import (
	"slices"
	"sync/atomic"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/flow"
)

// There are two ways to find the unchanged code that a change affects. One asks what each changed function would do
// with any input, and goes up to the callers of those that now do worse. That is quick for most changes, but a function
// at the heart of a program leads to all of it. The other scans all the code in that language. A search takes the first
// way until it has spent an allowance, which grows with what the second would cost.
const leastAllowance, allowancePerFile = 200_000, 100

// allowance counts the steps that went into the effects of one language's functions.
type allowance struct {
	spent atomic.Int64
	// isSpent says that the language must be scanned.
	isSpent atomic.Bool
}

type allowanceKey syntax.Language

func (s *search) allowance(language syntax.Language) *allowance {
	return source.Remember(&s.memo, allowanceKey(language), func() *allowance { return &allowance{} })
}

// spendOnMany gives up the first way at once in a language if it would have to read much of its files anyway.
func (s *search) spendOnMany(paths []string) {
	const fewestFiles, leastShare = 30, 8
	counts := map[syntax.Language]int{}
	for _, path := range paths {
		if language := syntax.Detect(path, nil).Family(); language != "" && !isTest(path) && !s.isScanning {
			counts[language]++
		}
	}
	for language, count := range counts {
		if count >= fewestFiles && count*leastShare >= len(s.head.program.Files(language)) {
			s.allowance(language).isSpent.Store(true)
		}
	}
}

// effects returns what a function does with any input. Once the allowance is spent it returns nothing.
func (s *search) effects(solver *flow.Solver, function *ir.Function) flow.Effects {
	language := function.Module.Language
	allowed := s.allowance(language)
	// The larger allowance needs a list of all files, which most changes can do without.
	for _, isLarger := range []bool{false, true} {
		left := leastAllowance - allowed.spent.Load()
		if isLarger {
			left += allowancePerFile * int64(len(s.head.program.Files(language)))
		}
		if left <= 0 || allowed.isSpent.Load() {
			continue
		}
		effects, steps, err := solver.Effects(function, int(left))
		if allowed.spent.Add(int64(steps)); err == nil {
			return effects
		}
	}
	allowed.isSpent.Store(true)
	return nil
}

// awaitsScan reports whether a file will be scanned, so that no other work on it is needed.
func (s *search) awaitsScan(path string) bool {
	language := syntax.Detect(path, nil).Family()
	if s.isScanning || !s.allowance(language).isSpent.Load() {
		return false
	}
	_, isListed := slices.BinarySearch(s.head.program.Files(language), path)
	return isListed
}

// scanJobs returns a job for each file in the languages whose allowance is spent.
func (s *search) scanJobs() (jobs []job) {
	var paths []string
	for _, language := range syntax.Families() {
		if s.allowance(language).isSpent.Load() {
			paths = append(paths, s.head.program.Files(language)...)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		jobs = append(jobs, job{path: path})
	}
	return jobs
}
