package affected

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow"
)

// noteDeleted remembers a function that only the base has. Its findings may have moved elsewhere.
func (s *search) noteDeleted(function *ir.Function) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deleted = append(s.deleted, function)
}

// result analyses the base as far as the head's findings demand: first the same functions, and the
// other affected ones only if a finding has no match there.
func (s *search) result() Result {
	slices.SortFunc(s.done, func(a, b analysed) int {
		return cmp.Or(strings.Compare(a.head.Module.Path, b.head.Module.Path), a.head.Span.Start-b.head.Span.Start,
			b.head.Span.End-a.head.Span.End)
	})
	result := Result{HeadProgram: s.head.program}
	var first, others []*ir.Function
	for _, each := range s.done {
		for _, found := range each.findings {
			result.Head = append(result.Head, Finding{found, each.cause})
		}
		if each.base != nil && len(each.findings) > 0 {
			first = append(first, each.base)
		} else if each.base != nil {
			others = append(others, each.base)
		}
	}
	if s.base == nil {
		return result
	}
	result.BaseProgram, result.Old = s.base.program, s.analyseBase(first)
	if !isCovered(result.Head, result.Old) {
		result.Old = append(result.Old, s.analyseBase(slices.Concat(others, s.deleted, s.ofDeletedFiles()))...)
	}
	return result
}

func (s *search) ofDeletedFiles() (functions []*ir.Function) {
	for _, file := range s.pass.Files {
		if file.Path != "" {
			continue
		}
		if module := s.base.program.Module(file.OldPath); module != nil {
			functions = append(functions, module.Functions...)
		}
	}
	return functions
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
		delete(found, function)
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

func isCovered(head, old []Finding) bool {
	counts := map[string]int{}
	for _, found := range old {
		counts[found.Identity()]++
	}
	return !slices.ContainsFunc(head, func(found Finding) bool {
		counts[found.Identity()]--
		return counts[found.Identity()] < 0
	})
}
