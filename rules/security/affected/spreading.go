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
		if function.Parent == nil || len(namesOf(function.Module, wordOf(function), false)) == 0 ||
			!s.spreads(w, each) {
			continue
		}
		for _, used := range s.namesOfFunction(function) {
			spreads = append(spreads, spread{used, u.cause})
		}
	}
	return spreads
}

func wordOf(function *ir.Function) string {
	if function.Constructor {
		return function.Class.Name
	}
	return function.Name
}

// namesOfFunction returns the names by which other code calls a function. If its callers need not spell any, it sees to
// it that the language is scanned.
func (s *search) namesOfFunction(function *ir.Function) []name {
	if function.Invoked && !s.isScanning {
		s.allowance(function.Module.Language).isSpent.Store(true)
	}
	names := namesOf(function.Module, wordOf(function), function.Private)
	switch {
	case len(names) == 0 || function.Class == nil || names[0].within != "":
	case function.Constructor && !function.Module.ImplicitSelf:
		for _, heir := range s.head.program.Heirs(function.Class)[1:] {
			names = append(names, name{word: heir, language: function.Module.Language})
		}
	case model.MayRunAsJob(function) && !s.isScanning:
		names = append(names, namesOf(function.Module, function.Class.Name, false)...)
	case s.isScanning && !function.Constructor && function.Extended == nil && !model.IsParticular(function.Name):
		names[0].beside = ownersOf(s.head.program, function.Module, function.Class)
	}
	return names
}

// callable returns a unit's function, and the edited ones in it that other code can call: the exports of a wrapper
// around a whole module, and the methods of the objects that it makes.
func (s *search) callable(u unit) []versions {
	all := []versions{{unit: u}}
	if !s.isScanning {
		all[0].base = s.counterpart(u.head)
	}
	if u.head.Parent == nil || u.head.Name != "" && all[0].base == nil {
		return all
	}
	var old map[*ir.Function]*ir.Function
	if all[0].base != nil {
		old = paired(u.head.Code().Inner, all[0].base.Code().Inner)
	}
	for _, inner := range u.head.Code().Inner {
		if inner.Name != "" && codeOf(inner) != codeOf(old[inner]) &&
			(inner.Public || inner.Class != nil || old[inner] != nil && isEntryOfLiteral(inner)) {
			all = append(all, versions{unit{inner, u.cause, true}, old[inner]})
		}
	}
	return all
}

func isEntryOfLiteral(function *ir.Function) bool {
	for node := range function.Parent.Code().Body.Walk() {
		if node.Is(ir.Pair) && node.At(1).Is(ir.Closure) && node.At(1).Function == function {
			return true
		}
	}
	return false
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
	if !u.mayHaveChanged || u.base == nil && !u.head.MayOverride() && !u.head.Invoked && !s.wasCalled(u.head) ||
		isHandler(w, u.head) {
		return false
	}
	if u.base == nil {
		// A call that led nowhere passed input on only doubtfully, so any effect of a new function is worse.
		effects := s.effects(w.head(), u.head)
		return effects.ReachSinkIn(func(string) bool { return true }) || !u.head.MayOverride() && effects.Exceed(nil)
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
	return s.effects(w.head(), u.head).ReachSinkIn(s.isListed)
}

// returnsInput reports whether a function returns input that it was not given.
func returnsInput(w *worker, u versions) bool {
	summary, _ := w.head().Entry(u.head)
	return !summary.TakesInput && summary.Result != nil && summary.Result.CarriesInput()
}
