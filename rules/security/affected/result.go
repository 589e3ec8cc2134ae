package affected

import (
	"maps"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow"
)

// result analyses the base as far as the head's findings demand: first the same functions, and the
// other affected ones only if a finding has no match there.
func (s *search) result() Result {
	slices.SortFunc(s.found, func(a, b analysed) int { return a.place().compare(b.place()) })
	result := Result{HeadProgram: s.head.program}
	var withFindings []*ir.Function
	for _, each := range s.found {
		withFindings = append(withFindings, each.head)
		for _, found := range each.findings {
			result.Head = append(result.Head, Finding{found, each.cause})
		}
	}
	if s.base == nil {
		return result
	}
	clear(s.head.solvers) // the base's summaries can take their memory
	isAnalysed := map[Place]bool{}
	analyse := func(functions []*ir.Function) {
		result.Old = append(result.Old, s.analyseBase(slices.DeleteFunc(functions, func(function *ir.Function) bool {
			wasAnalysed := isAnalysed[placeOf(function)]
			isAnalysed[placeOf(function)] = true
			return wasAnalysed
		}))...)
	}
	analyse(s.counterparts(withFindings))
	if fresh := uncovered(result.Head, result.Old); len(fresh) > 0 {
		isFlow := slices.ContainsFunc(fresh, func(found Finding) bool { return found.Label.IsInput() })
		for origins := range s.otherOrigins(isFlow) {
			analyse(origins)
		}
		s.findCauses(result.Head, fresh)
	}
	result.HeadProgram, result.BaseProgram = s.head.program, s.base.program
	return result
}

// otherOrigins yields the functions of the base from which a finding may have moved, some at a time.
// Only a flow of input can have been found in a function without a trigger, or in a file that has not changed.
func (s *search) otherOrigins(isFlow bool) func(yield func([]*ir.Function) bool) {
	lost := func(file *rule.Changed) []*ir.Function { return s.lost(*file, isFlow) }
	quietIn := func(path *string) []*ir.Function {
		return slices.DeleteFunc(slices.Clone(s.head.program.Module(*path).Functions), func(each *ir.Function) bool {
			return !s.quiet[placeOf(each)]
		})
	}
	return func(yield func([]*ir.Function) bool) {
		for files := range slices.Chunk(s.pass.Files, filesBetweenLooks) {
			if s.forgetIfLarge(); !yield(slices.Concat(iter.Map(files, lost)...)) {
				return
			}
		}
		if !isFlow {
			return
		}
		paths := map[string]bool{}
		for place := range s.quiet {
			paths[place.Path] = true
		}
		for some := range slices.Chunk(slices.Sorted(maps.Keys(paths)), filesBetweenLooks) {
			if s.forgetIfLarge(); !yield(s.counterparts(slices.Concat(iter.Map(some, quietIn)...))) {
				return
			}
		}
	}
}

// counterparts returns what those of some functions that are not new were at the base.
func (s *search) counterparts(functions []*ir.Function) []*ir.Function {
	old := iter.Map(functions, func(function **ir.Function) *ir.Function { return s.counterpart(*function) })
	return slices.DeleteFunc(old, func(function *ir.Function) bool { return function == nil })
}

// lost returns the functions of a file at the base that the change edits or deletes: all, or those with a trigger.
func (s *search) lost(changed rule.Changed, wantsAll bool) []*ir.Function {
	if changed.OldPath == "" || !s.wasOwn(changed.OldPath) {
		return nil
	}
	var triggers []int
	s.pass.Base.Borrow(changed.OldPath, func(file *source.File) { triggers = s.model.TriggersOf(file).All })
	if !wantsAll && len(triggers) == 0 || s.base.program.Module(changed.OldPath) == nil {
		return nil
	}
	before := s.base.program.Module(changed.OldPath)
	var successors map[*ir.Function]*ir.Function
	if now := s.head.program.Module(changed.Path); now != nil {
		successors = paired(before.Functions, now.Functions)
	}
	return slices.DeleteFunc(slices.Clone(before.Functions), func(function *ir.Function) bool {
		isKept := successors[function] != nil && codeOf(function) == codeOf(successors[function])
		return isKept || !wantsAll && !holdsAny(function, triggers)
	})
}

func (s *search) analyseBase(functions []*ir.Function) (old []Finding) {
	found := map[*ir.Function][]flow.Finding{}
	inParallel(s, functions, func(w *worker, function *ir.Function) {
		// What a failure at the base hides is only reported as new.
		summary, _ := w.base().Entry(function)
		s.mu.Lock()
		defer s.mu.Unlock()
		found[function] = summary.Findings
	})
	for _, function := range functions {
		for _, each := range found[function] {
			old = append(old, Finding{Finding: each})
		}
	}
	return old
}

// Identity is all that two findings must share for one to stand for the other without any further look.
func (f Finding) Identity() string {
	sink := f.Sink.Function
	identity := []string{sink.Module.Path, sink.Name, sink.Module.Text(f.Sink.Node.Span),
		string(rune('0' + f.Certainty))}
	if f.Label.IsInput() {
		identity = append(identity, f.Source.Function.Name, f.Source.Function.Module.Text(f.Source.Span))
	}
	return strings.Join(identity, "\x00")
}

// uncovered returns the findings of the head that none of the base stands for.
func uncovered(head, old []Finding) []Finding {
	counts := map[string]int{}
	for _, found := range old {
		counts[found.Identity()]++
	}
	return slices.DeleteFunc(slices.Clone(head), func(found Finding) bool {
		counts[found.Identity()]--
		return counts[found.Identity()] >= 0
	})
}
