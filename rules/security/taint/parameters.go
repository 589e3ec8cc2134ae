package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// ownParameters returns a function's parameters without the one that holds its object, and that one.
func ownParameters(code *syntax.File, function *ast.Node) (parameters []*ast.Node, self *ast.Node) {
	parameters = slices.Collect(function.All(ast.AsParameter))
	if code.Language == syntax.Python && len(parameters) > 0 && function.Parent.Parent.Is(ast.Class) &&
		!strings.Contains(function.Text()[:parameters[0].Start-function.Start], "@staticmethod") {
		return parameters[1:], parameters[0]
	}
	return parameters, function.Child(ast.AsReceiver)
}

func (f *frame) bindParameters(self *value, given *arguments) {
	parameters, own := ownParameters(f.code, f.function)
	if name := own.Child(ast.AsTarget); name.Is(ast.Identifier) {
		f.self = f.variableOf(name)
		if self == nil && f.family == syntax.Go {
			self = f.typed(unknown.named("~self"), own.Child(ast.AsType))
		}
		self = cmp.Or(self, f.receiver())
	}
	if self != nil {
		f.set(f.self, self)
	}
	for position, parameter := range parameters {
		v := f.argumentFor(parameters, position, given)
		written := parameter.Child(ast.AsType)
		if name := parameter.Child(ast.AsTarget); written == nil && name.Is(ast.Identifier) {
			written = f.code.Lookup(name).Type()
		}
		if f.family == syntax.Python && given != nil {
			written = nil // nothing enforces an annotation
		}
		v = f.typed(v, written)
		if target := parameter.Child(ast.AsTarget); target.Is(ast.Identifier) {
			f.set(f.variableOf(target), v)
		} else {
			f.assign(target, v)
		}
		if parameter.Child(ast.AsModifier) != nil && isConstructor(f.function) {
			f.set(f.self, f.receiver().withField(strings.TrimPrefix(parameter.Name(), "$"), v))
		}
	}
}

func (f *frame) argumentFor(parameters []*ast.Node, position int, given *arguments) *value {
	parameter := parameters[position]
	if given == nil {
		input := catalog.InputOf(f.code, parameters, position)
		switch {
		case input.Tainted:
			return f.input(parameter.Text(), cmp.Or(parameter.Child(ast.AsTarget), parameter), flow{harmless: input.Harmless, guessed: input.Guessed})
		case input.Name != "":
			return unknown.named(input.Name)
		}
		stranger := unknown.named("~" + parameter.Name())
		stranger.passedIn = true
		return f.classify(stranger, parameter)
	}
	if target := parameter.Child(ast.AsTarget); target.Is(ast.Spread) || parameter.HasModifier("...") {
		if strings.HasPrefix(target.Text(), "**") {
			return harmless.holding(newParts(nil, given.keywords, nil))
		}
		return listOf(given.positional[min(position, len(given.positional)):]...)
	}
	if position < len(given.positional) {
		v := given.positional[position]
		if v.carriesInput() || v.unknown == 0 || v.entity != nil || strings.HasPrefix(v.name, "@") {
			return v
		}
		stranger := unknown.named("~" + parameter.Name())
		stranger.foreign = v.foreign
		return f.classify(stranger, parameter)
	}
	if keyword := (&value{parts: &parts{fields: given.keywords}}).field(parameter.Name()); keyword != nil {
		return keyword
	}
	return f.eval(parameter.Child(ast.AsValue))
}
