package affected

import (
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// A change can also make a name lead to other code: by deleting, moving or redefining a function, by importing from
// elsewhere, or by giving a class other bases. No summary has grown then, so the name's users are always analysed.

// relinked returns the names of other files that a file's two versions link differently. The head's may be nil.
func (s *search) relinked(now, before *ir.Module, cause Place) (spreads []spread) {
	add := func(names ...name) {
		for _, used := range names {
			spreads = append(spreads, spread{used, cause})
		}
	}
	var functions []*ir.Function
	if now != nil {
		functions = now.Functions
	}
	for _, function := range slices.Concat(unpaired(before.Functions, functions), redefinitions(functions, before)) {
		if function.Parent == nil {
			continue
		}
		for _, used := range s.namesOfFunction(function) {
			// Where each name is imported, a user of a plain function names its module too.
			if function.Class == nil && (before.Language == syntax.Python || len(before.Exports) > 0) {
				used.beside = ownersOf(s.head.program, before, nil)
			}
			add(used)
		}
	}
	if now == nil {
		return spreads
	}
	for _, class := range now.Classes {
		if old := classNamed(before, class.Name); old != nil && !class.Partial && basesOf(old) != basesOf(class) {
			add(namesOf(now, class.Name, false)...)
			for _, method := range slices.Sorted(maps.Keys(class.Methods)) {
				add(s.namesOfFunction(class.Methods[method][0])...)
			}
		}
	}
	add(s.reexported(now, before.Reexports)...)
	// There is no telling which names a wildcard brought.
	isDropped := func(module string) bool {
		return !slices.Contains(slices.Concat(now.Wildcards, now.Reexports), module)
	}
	if !now.ImplicitSelf && slices.ContainsFunc(slices.Concat(before.Wildcards, before.Reexports), isDropped) {
		s.allowance(now.Language).isSpent.Store(true)
	}
	return spreads
}

// reexported returns the names that a module passes on from others than before, if old code already asks it for them.
func (s *search) reexported(now *ir.Module, before []string) (names []name) {
	added := slices.DeleteFunc(slices.Clone(now.Reexports), func(other string) bool {
		return slices.Contains(before, other)
	})
	for _, word := range s.head.program.Reexported(now, added) {
		if s.usedAtBase(s.head.program.Mentioning(now.Language, word), word, now, nil) {
			names = append(names, name{word: word, language: now.Language})
		}
	}
	return names
}

// ofDeletedFiles returns the names that the files which the change deletes have taken with them.
func (s *search) ofDeletedFiles() map[name]Place {
	wanted := map[name]Place{}
	for _, file := range s.pass.Files {
		if file.Path != "" || isTest(file.OldPath) ||
			s.allowance(syntax.Detect(file.OldPath, nil).Family()).isSpent.Load() ||
			!s.wasOwn(file.OldPath) {
			continue
		}
		if before := s.base.program.Module(file.OldPath); before != nil {
			for _, each := range s.relinked(nil, before, Place{}) {
				wanted[each.name] = each.cause
			}
		}
	}
	return wanted
}

// unpaired returns those of one version's functions that the other lacks.
func unpaired(functions, others []*ir.Function) []*ir.Function {
	pairs := paired(functions, others)
	return slices.DeleteFunc(slices.Clone(functions), func(function *ir.Function) bool {
		return pairs[function] != nil
	})
}

// redefinitions returns the new functions that have the name of an old one, and so replace or overload it.
func redefinitions(functions []*ir.Function, before *ir.Module) []*ir.Function {
	oldKeys := map[string]bool{}
	for _, function := range before.Functions {
		oldKeys[keyOf(function)] = function.Name != ""
	}
	return slices.DeleteFunc(unpaired(functions, before.Functions), func(function *ir.Function) bool {
		return !oldKeys[keyOf(function)]
	})
}

func classNamed(module *ir.Module, name string) *ir.Class {
	if v := module.Names[name].Value(); v.Is(ir.ClassValue) {
		return v.Class
	}
	return nil
}

func basesOf(class *ir.Class) (written string) {
	for _, base := range class.Bases {
		written += " " + class.Module.Text(base.Span)
	}
	return written
}
