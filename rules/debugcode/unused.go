package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

type usesKey struct{}

// uses lists the identifiers that read a binding.
func (a *analysis) uses(binding *syntax.Binding) (uses []*ast.Node) {
	byName := source.Remember(&a.file.Memo, usesKey{}, func() map[string][]*ast.Node {
		byName := map[string][]*ast.Node{}
		for node := range a.code.All(ast.Identifier) {
			if node.Role != ast.AsTarget && node.Enclosing(ast.Import) == nil {
				byName[node.Text()] = append(byName[node.Text()], node)
			}
		}
		return byName
	})
	for _, use := range byName[binding.Name] {
		if use != binding.Target && a.code.Lookup(use) == binding {
			uses = append(uses, use)
		}
	}
	return uses
}

// isInLeftover reports whether a name goes with a leftover. It stays in one that gives its block a value.
func (a *analysis) isInLeftover(use *ast.Node) bool {
	statement := use.Statement()
	return a.removable[statement] && (a.code.Language != syntax.Rust || statement.Name() != "dbg!")
}

// holdsLastUse reports whether deleting the leftovers would leave a local variable, or an import that an argument
// names, unused. Go does not compile then, and the linters of other languages object.
func (a *analysis) holdsLastUse(found leftover) bool {
	root := rootOf(found.node)
	for node := range found.node.Walk() {
		if node.Is(ast.Text) && found.family == syntax.Rust && a.formatsUnused(node) {
			return true
		}
		binding := a.code.Lookup(node)
		if !node.Is(ast.Identifier) || binding == nil || node == root && binding.Import != "" {
			continue
		}
		isLocal := binding.Definition.Is(ast.Define, ast.Assign, ast.Loop, ast.Switch) &&
			node.Enclosing(ast.Function) != nil &&
			!binding.Scope.Is(ast.Module, ast.Class)
		mustBeUsed := isLocal || binding.Import != "" ||
			binding.Definition.Is(ast.Parameter) && found.family == syntax.Rust
		isOtherUse := func(use *ast.Node) bool { return !a.isInLeftover(use) }
		if mustBeUsed && !strings.HasPrefix(binding.Name, "_") && !slices.ContainsFunc(a.uses(binding), isOtherUse) {
			return true
		}
	}
	return false
}

// formatsUnused reports whether a Rust format such as "{total:?}" names a variable that no other
// code of its function uses.
func (a *analysis) formatsUnused(format *ast.Node) bool {
	for _, slot := range strings.Split(format.Text(), "{")[1:] {
		name := slot[:max(0, strings.IndexAny(slot, ":}"))]
		isUsed := !isRustPath(name)
		for node := range format.Enclosing(ast.Function).Walk() {
			isUsed = isUsed || node.Is(ast.Identifier) && node.Text() == name && node.Role != ast.AsTarget &&
				!a.isInLeftover(node)
		}
		if !isUsed {
			return true
		}
	}
	return false
}
