package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// rootOf returns the first name of a call: pdb in pdb.Pdb().set_trace().
func rootOf(call *ast.Node) *ast.Node {
	root := call.Child(ast.AsCallee)
	for root.Is(ast.Member, ast.Call) && root.First != nil {
		root = root.First
	}
	return root
}

// ownImport is the import that gives a leftover its function.
type ownImport struct {
	statement *ast.Node
	// name is set if the statement imports other names too.
	name string
	// isUnused says that nothing else needs it, and isShared that only other leftovers do.
	isUnused, isShared bool
}

type importKey struct{ call *ast.Node }

func (a *analysis) importOf(found leftover) ownImport {
	return source.Remember(&a.memo, importKey{found.node}, func() ownImport {
		if found.family == syntax.Ruby {
			return a.rubyRequireOf(found)
		}
		return a.findImportOf(found)
	})
}

func (a *analysis) findImportOf(found leftover) ownImport {
	root := rootOf(found.node)
	if root == nil {
		return ownImport{}
	}
	binding := a.code.Lookup(root)
	if binding == nil || !binding.Definition.Is(ast.Import) {
		return ownImport{}
	}
	own := ownImport{statement: binding.Definition, isUnused: true}
	if before := a.importBefore(root); before != nil {
		own.statement = before
	}
	for _, use := range a.uses(binding) {
		switch before := a.importBefore(use); {
		case use == root, before != nil && before != own.statement && a.isInLeftover(use):
		case slices.ContainsFunc(a.leftovers, func(other leftover) bool { return rootOf(other.node) == use }):
			own.isUnused, own.isShared = false, true
		default:
			return ownImport{}
		}
	}
	if len(a.boundBy(own.statement)) > 1 {
		own.name = binding.Name
	}
	return own
}

func (a *analysis) boundBy(statement *ast.Node) (names []string) {
	for _, imported := range a.code.ImportsOf(statement) {
		for _, bind := range imported.Binds {
			names = append(names, bind.Local)
		}
	}
	return names
}

// importBefore returns the statement right before a name's, if that imports it, as in `import pdb; pdb.set_trace()`.
func (a *analysis) importBefore(name *ast.Node) *ast.Node {
	if before := previous(a.file, name.Statement()); before.Is(ast.Import) &&
		slices.Contains(a.boundBy(before), name.Text()) {
		return before
	}
	return nil
}

type siblingsKey struct{ parent *ast.Node }

// previous returns the sibling before a node, or nil.
func previous(file *source.File, node *ast.Node) *ast.Node {
	if node == nil {
		return nil
	}
	return source.Remember(&file.Memo, siblingsKey{node.Parent}, func() map[*ast.Node]*ast.Node {
		before := map[*ast.Node]*ast.Node{}
		for sibling := range node.Parent.Children() {
			before[sibling.Next] = sibling
		}
		return before
	})[node]
}

var rubyDebuggers = []string{"pry", "pry-byebug", "pry-remote", "pry-nav", "byebug", "debug", "irb"}

// rubyRequireOf goes by the names of the gems, because a require binds no name.
func (a *analysis) rubyRequireOf(found leftover) (own ownImport) {
	if found.kind != breakpoint || a.code.Mentions("Pry. Pry: IRB Byebug DEBUGGER__") {
		return own
	}
	isRequire := func(node *ast.Node) bool {
		return node.Is(ast.Import) && slices.Contains(rubyDebuggers, a.code.ImportsOf(node)[0].Module)
	}
	if before := previous(a.file, found.node.Statement()); isRequire(before) && before.Parent != a.code.Root {
		return ownImport{statement: before, isUnused: true}
	}
	for node := range a.code.Root.Children() {
		if isRequire(node) && own.statement == nil {
			own.statement = node
		}
	}
	own.isShared = own.statement != nil &&
		slices.ContainsFunc(a.leftovers, func(other leftover) bool {
			return other.kind == breakpoint && other != found
		})
	own.isUnused = own.statement != nil && !own.isShared
	return own
}

// removeImport adds to a fix the deletion of an import that it leaves unused, and reports whether that was possible.
func (a *analysis) removeImport(fix *rule.Fix, own ownImport, found leftover) bool {
	unused, edit := own.statement, &fix.Edits[0]
	if own.name != "" {
		span, found := a.nameInList(unused, own.name)
		fix.Edits = append(fix.Edits, rule.Edit{Span: span})
		return found
	}
	if declaration := unused.Parent; found.family == syntax.Go && declaration.First.Next == unused &&
		unused.Next == nil {
		unused = declaration
	} else if found.family != syntax.Go && !unused.Parent.Contains(found.node.Span) {
		return false // It is conditional, and may be all that its block holds.
	}
	// As in `import pdb; pdb.set_trace()`, where the two go as one.
	if statement := wholeStatement(found.node); statement != nil && unused.Next == statement &&
		a.file.LineOf(unused.Start) == a.file.LineOf(statement.Start) {
		if edit.Text == "" {
			edit.Span = a.extent(source.Span{Start: unused.Start, End: statement.End})
			return true
		} else if edit.Span == source.Span(statement.Span) {
			edit.Start = unused.Start
			return true
		}
	}
	span := a.extent(withAttributes(unused))
	if span.Start < edit.Start {
		span.End = min(span.End, edit.Start)
	} else {
		span.Start = max(span.Start, edit.End)
	}
	fix.Edits = append(fix.Edits, rule.Edit{Span: span})
	return true
}

// nameInList returns one name of a Python import such as `import os, pdb`, with its comma.
func (a *analysis) nameInList(statement *ast.Node, name string) (span source.Span, found bool) {
	var items []*ast.Node
	for child := range statement.Children() {
		if child.Role != ast.AsObject && !child.Is(ast.Token) {
			items = append(items, child)
		}
	}
	i := slices.Index(a.boundBy(statement), name)
	if a.code.Language.Family() != syntax.Python || len(items) != len(a.boundBy(statement)) ||
		strings.Contains(statement.Text(), "#") {
		return span, false
	}
	if i+1 < len(items) {
		return source.Span{Start: items[i].Start, End: items[i+1].Start}, true
	}
	return source.Span{Start: items[i-1].End, End: items[i].End}, true
}
