package affected

import (
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// versions is a function at the head, and at the base if that has it and the search asks.
type versions struct {
	unit
	base *ir.Function
}

// spreading returns the names of a unit whose users must be analysed too.
func (s *search) spreading(w *worker, u unit) (spreads []spread) {
	for _, each := range s.callable(u) {
		function := each.head
		for _, field := range s.newStores(w, each) {
			spreads = append(spreads, spread{name{word: field, language: function.Module.Language}, u.cause})
		}
		word := function.Name
		if function.Constructor {
			word = function.Class.Name
		}
		names := namesOf(function.Module, word, function.Private)
		if function.Parent == nil || len(names) == 0 || !s.spreads(w, each) {
			continue
		}
		if function.Class != nil && !function.Constructor && !model.IsParticular(word) && names[0].within == "" {
			names[0].beside = ownersOf(s.head.program, function.Module, function.Class)
		}
		for _, used := range names {
			spreads = append(spreads, spread{used, u.cause})
		}
	}
	return spreads
}

// callable returns a unit's function. A wrapper around a whole module has no name, so its exports are added.
func (s *search) callable(u unit) []versions {
	all := []versions{{unit: u}}
	if !s.isScanning {
		all[0].base = s.counterpart(u.head)
	}
	if u.head.Name != "" || u.head.Parent == nil {
		return all
	}
	var old map[*ir.Function]*ir.Function
	if all[0].base != nil {
		old = paired(u.head.Code().Inner, all[0].base.Code().Inner)
	}
	for _, inner := range u.head.Code().Inner {
		if inner.Name != "" && (inner.Public || inner.Class != nil) && codeOf(inner) != codeOf(old[inner]) {
			all = append(all, versions{unit{inner, u.cause, true}, old[inner]})
		}
	}
	return all
}

// newStores lists the fields of records to which a changed function now writes request input.
func (s *search) newStores(w *worker, u versions) (fields []string) {
	if s.base == nil || s.isScanning || !u.mayHaveChanged {
		return nil
	}
	now, _ := w.head().Entry(u.head)
	var old []flow.StoredField
	if len(now.Stores) > 0 && u.base != nil {
		before, _ := w.base().Entry(u.base)
		old = before.Stores
	}
	for _, stored := range now.Stores {
		if !slices.ContainsFunc(old, func(o flow.StoredField) bool {
			return o.Name == stored.Name && o.Flow.Harmless&^stored.Flow.Harmless == 0
		}) {
			fields = append(fields, stored.Name)
		}
	}
	return fields
}

// grew reports whether a caller can have a finding with the head's version of a function that it cannot with the
// base's.
func (s *search) grew(w *worker, u versions) bool {
	if u.base == nil && u.head.Constructor && s.oldPaths[u.head.Module.Path] != "" {
		return len(u.head.Parameters) > 0 // the class may have had callers before
	}
	if !u.mayHaveChanged || u.base == nil && !u.head.MayOverride() && !s.wasCalled(u.head) || isHandler(w, u.head) {
		return false
	}
	if u.base == nil {
		return s.effects(w.head(), u.head).ReachSinkIn(func(string) bool { return true })
	}
	var old flow.Effects
	var other conc.WaitGroup
	other.Go(func() { old = s.effects(w.base(), u.base) })
	now := s.effects(w.head(), u.head)
	other.Wait()
	return now.Weaken(old)
}

// wasCalled reports whether the base may already call a function that it lacks, as after a commit that forgot it.
func (s *search) wasCalled(function *ir.Function) bool {
	module := function.Module
	users := s.head.program.Users(module.Language, function.Name, module.Reach(function.Name, function.Private))
	return s.usedAtBase(users, function.Name, module, function.Class)
}

// usedAtBase reports whether one of some files had a name of a module at the base.
// It counts only if it is in the module's folder, or names the module or a class that has the name.
func (s *search) usedAtBase(users []string, word string, module *ir.Module, class *ir.Class) bool {
	return slices.ContainsFunc(users, func(user string) (uses bool) {
		if oldPath := s.oldPathOf(user); oldPath != "" {
			s.pass.Base.Borrow(oldPath, func(file *source.File) { uses = file.HasWord(word) })
		}
		return uses && (path.Dir(user) == path.Dir(module.Path) ||
			s.spellsOneOf(user, strings.Fields(ownersOf(s.head.program, module, class))))
	})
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
func (s *search) leadsToScannedSink(w *worker, u versions) bool {
	return s.effects(w.head(), u.head).ReachSinkIn(func(path string) bool {
		_, isScanned := s.oldPaths[path]
		return isScanned
	})
}

// returnsInput reports whether a function returns input that it was not given.
func returnsInput(w *worker, u versions) bool {
	summary, _ := w.head().Entry(u.head)
	return !summary.TakesInput && summary.Result != nil && summary.Result.CarriesInput()
}
