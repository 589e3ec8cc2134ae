package affected

import (
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// compare adds the functions of a changed file that may behave differently from the base's.
func (f *file) compare() {
	before := f.before()
	if before == nil || f.model.For(f.head.Language).ContextDiffers(f.head, before) {
		f.addTriggered()
	}
	var changedCode []string
	for _, function := range f.head.Functions {
		old := f.counterpart(function)
		if now := codeOf(function); old == nil || now != codeOf(old) {
			if changedCode = append(changedCode, now, codeOf(old)); !isTest(f.head.Path) || f.isTriggered(function) {
				f.add(function, true)
			}
		}
	}
	if before == nil || isTest(f.head.Path) {
		return
	}
	f.addUsers(f.changedNames(before), true)
	// How a function's own file calls it bears on what is made of its parameters.
	for _, function := range f.head.Functions {
		isCalled := func(code string) bool { return source.HasWord(code, function.Name) }
		if f.isTriggered(function) && slices.ContainsFunc(changedCode, isCalled) {
			f.add(function, false)
		}
	}
}

func (f *file) isTriggered(function *ir.Function) bool {
	at, _ := slices.BinarySearch(f.triggers, function.Span.Start)
	return at < len(f.triggers) && f.triggers[at] < function.Span.End
}

// codeOf returns a function's text, with what its class says of it. That of the top level leaves the functions out.
func codeOf(function *ir.Function) string {
	if function == nil {
		return ""
	}
	module := function.Module
	var code strings.Builder
	if function != module.Main {
		code.WriteString(module.Text(function.Span))
		if class := function.Class; class != nil {
			for _, node := range slices.Concat(class.Bases, class.Decorators) {
				code.WriteString(module.Text(node.Span))
			}
		}
		return code.String()
	}
	at := 0
	for _, inner := range inTextOrder(module) {
		code.WriteString(strings.TrimSpace(module.Source[at:max(at, inner.Span.Start)]))
		at = max(at, inner.Span.End)
	}
	return code.String() + module.Source[at:]
}

// changedNames returns the names that have another definition than at the base, or have lost theirs.
// Those that have become more dangerous spread to other files.
func (f *file) changedNames(before *ir.Module) (words []string) {
	now, old := keyedDefinitions(f.head), keyedDefinitions(before)
	for _, key := range slices.Sorted(maps.Keys(now)) {
		v := now[key]
		if definitionText(v) == definitionText(old[key]) {
			continue
		}
		if words = append(words, v.Name); old[key] != nil && f.definitionGrew(v, old[key]) {
			f.spreadFrom(v)
		}
	}
	for key, v := range old {
		if now[key] == nil {
			words = append(words, v.Name)
		}
	}
	kept := slices.Collect(maps.Values(f.pairs(before)))
	for _, function := range before.Functions {
		if slices.Contains(kept, function) {
			continue
		}
		f.noteDeleted(function)
		// Calls of a deleted override now go to a base class's method.
		if words = append(words, function.Name); function.Class != nil && len(function.Class.Bases) > 0 &&
			!function.Private {
			for _, used := range namesOf(f.head, function.Name, false) {
				f.definitions = append(f.definitions, spread{used, f.causeAt(source.Span{End: len(f.head.Source)})})
			}
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func (f *file) definitionGrew(now, old *ir.Variable) bool {
	if now.Value().Is(ir.Import) && f.head.Exports[now.Name] != now {
		return false
	}
	is, _, _ := f.worker.head().Definition(now)
	was, _, _ := f.worker.base().Definition(old)
	return is.Weaken(was)
}

// spreading returns the names of a unit whose users must be analysed too.
func (s *search) spreading(w *worker, u unit) (spreads []spread) {
	candidates := []unit{u}
	// A wrapper around a whole module has no name, but the functions that it exports do.
	if u.head.Name == "" && u.head.Parent != nil {
		old := map[string]*ir.Function{}
		if u.base != nil {
			old = byKey(u.base.Code().Inner)
		}
		for key, inner := range byKey(u.head.Code().Inner) {
			if inner.Name != "" && (inner.Public || inner.Class != nil) && codeOf(inner) != codeOf(old[key]) {
				candidates = append(candidates, unit{inner, old[key], u.cause, true})
			}
		}
	}
	for _, each := range candidates {
		function := each.head
		word := function.Name
		if function.Constructor {
			word = function.Class.Name
		}
		names := namesOf(function.Module, word, function.Private)
		if len(names) > 0 && function.Class != nil && !function.Constructor && !model.IsParticular(word) {
			names[0].beside = ownersOf(function.Class)
		}
		for _, field := range s.newStores(w, each) {
			spreads = append(spreads, spread{name{word: field, language: function.Module.Language}, u.cause})
		}
		if function.Parent != nil && len(names) > 0 && s.spreads(w, each) {
			for _, used := range names {
				spreads = append(spreads, spread{used, u.cause})
			}
		}
	}
	return spreads
}

// newStores lists the fields of records to which a changed function now writes request input.
func (s *search) newStores(w *worker, u unit) (fields []string) {
	if s.base == nil || !u.mayHaveChanged {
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
