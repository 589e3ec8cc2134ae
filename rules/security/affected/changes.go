package affected

import (
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// compare adds the functions of a changed file that may behave differently from the base's.
func (f *file) compare() {
	before := f.before(f.head.Path)
	if before == nil || f.model.For(f.head.Language).ContextDiffers(f.head, before) {
		f.addTriggered()
	}
	var changedCode []string
	for _, function := range f.edited(f.head) {
		changedCode = append(changedCode, codeOf(function), codeOf(f.counterpart(function)))
		if !isTest(f.head.Path) || holdsAny(function, f.triggers) {
			f.add(function, true)
		}
	}
	if before == nil || isTest(f.head.Path) {
		return
	}
	f.addUsers(f.changedNames(before), true)
	f.definitions = append(f.definitions, f.relinked(f.head, before,
		f.causeAt(source.Span{End: len(f.head.Source)}))...)
	// In a language that runs with undefined names, a wildcard import can give any of them a meaning.
	if !f.head.ImplicitSelf && !slices.Equal(f.head.Wildcards, before.Wildcards) {
		for _, function := range f.head.Functions {
			f.add(function, true)
		}
	}
	// How a function's own file calls it bears on what is made of its parameters.
	for _, function := range f.head.Functions {
		isCalled := func(code string) bool { return source.HasWord(code, function.Name) }
		if holdsAny(function, f.triggers) && slices.ContainsFunc(changedCode, isCalled) {
			f.add(function, false)
		}
	}
}

// holdsAny reports whether one of some offsets, which are in order, lies in a function.
func holdsAny(function *ir.Function, offsets []int) bool {
	at, _ := slices.BinarySearch(offsets, function.Span.Start)
	return at < len(offsets) && offsets[at] < function.Span.End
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
	for _, inner := range module.InTextOrder() {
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
		if words = append(words, v.Name); f.concernsOthers(v, old[key], before) {
			f.spreadFrom(v)
		}
	}
	for key, v := range old {
		if now[key] == nil {
			words = append(words, v.Name)
		}
	}
	for _, function := range slices.Concat(unpaired(before.Functions, f.head.Functions),
		redefinitions(f.head.Functions, before)) {
		words = append(words, function.Name)
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// concernsOthers reports whether a definition has become more dangerous, or exports what others already asked for.
func (f *file) concernsOthers(now, old *ir.Variable, before *ir.Module) bool {
	if old == nil {
		if f.head.Exports[now.Name] != now || before.Names[now.Name] == nil {
			return false
		}
		others := slices.DeleteFunc(slices.Clone(f.search.head.program.Mentioning(f.head.Language, now.Name)),
			func(user string) bool { return user == f.head.Path })
		return f.usedAtBase(others, now.Name, f.head, nil)
	}
	if now.Value().Is(ir.Import) && f.head.Exports[now.Name] != now {
		return f.head.Language == syntax.Python // there, each import is an export too
	}
	is, _, _ := f.worker.head().Definition(now)
	was, _, _ := f.worker.base().Definition(old)
	return is.Weaken(was)
}
