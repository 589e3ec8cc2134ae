package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// maxFixable keeps the search for other uses of a name from growing with the square of a file.
const maxFixable = 200

// removal is the fix that takes a leftover out, or nil if that would drop a value or leave an empty block.
func (a *analysis) removal(found leftover) *rule.Fix {
	if a.code.HasErrors || len(a.leftovers) > maxFixable {
		return nil
	}
	statement, unused := wholeStatement(found.node), a.importOnlyFor(found)
	// In these languages a block's last expression is its value.
	isValue := statement == nil || statement == found.node && statement.Next == nil && found.returnsArgument
	var edit *rule.Edit
	switch {
	case found.returnsArgument && (isValue || hasEffects(found.node)):
		edit = unwrap(found.node)
	case isValue || hasEffects(found.node) || a.holdsLastUse(found):
	case !statement.Parent.Is(ast.Block, ast.Module, ast.Case, ast.Arm) && statement.Parent.Type() != "statement_list":
	case found.family == syntax.JavaScript && a.separatesNeighbours(statement):
		edit = &rule.Edit{Span: source.Span(statement.Span), Text: ";"}
	case !a.keepsBlockFilled(statement):
		edit = &rule.Edit{Span: a.extent(statement)}
	case found.family == syntax.Python:
		edit = &rule.Edit{Span: source.Span(statement.Span), Text: "pass"}
	}
	if edit == nil {
		return nil
	}
	fix := &rule.Fix{Safe: true, Edits: []rule.Edit{*edit}}
	if unused != nil {
		a.removeImport(fix, unused, statement)
	}
	return fix
}

func (a *analysis) removeImport(fix *rule.Fix, unused, statement *ast.Node) {
	// As in `import pdb; pdb.set_trace()`, where the two go as one.
	if statement != nil && unused.Next == statement && a.file.LineOf(unused.Start) == a.file.LineOf(statement.Start) {
		if fix.Edits[0].Text == "" {
			fix.Edits[0].Span = a.extent(&ast.Node{Span: ast.Span{Start: unused.Start, End: statement.End}})
		} else if fix.Edits[0].Start == statement.Start {
			fix.Edits[0].Start = unused.Start
		}
		return
	}
	span := a.extent(unused)
	if span.Start < fix.Edits[0].Start {
		span.End = min(span.End, fix.Edits[0].Start)
		fix.Edits = append(fix.Edits, rule.Edit{Span: span})
	}
}

// hasEffects reports whether working out the receiver or the arguments may do something.
func hasEffects(call *ast.Node) bool {
	for node := range call.Walk() {
		isImportCall := node.Is(ast.Call) && (node.Name() == "__import__" || node.Name() == "Pdb")
		// A macro's arguments are bare tokens, where brackets may be a call.
		isActiveToken := node.Type() == "token_tree" || node.First == nil && slices.Contains([]string{"?", "=", "+=", "-=", "await"}, node.Text())
		isActive := node.Is(ast.Call, ast.New, ast.Assign, ast.Define) || slices.Contains([]string{"++", "--", "<-", "await"}, node.Operator())
		if node != call && !isImportCall && (isActive || isActiveToken) {
			return true
		}
	}
	return false
}

// unwrap replaces a call with its arguments.
func unwrap(call *ast.Node) *rule.Edit {
	arguments := slices.Collect(call.All(ast.AsArgument))
	if len(arguments) == 0 || slices.ContainsFunc(arguments, func(n *ast.Node) bool { return n.Is(ast.Pair, ast.Spread) }) {
		return nil
	}
	written := strings.TrimSpace(call.Source.Text[call.Child(ast.AsCallee).End:call.End])
	if !strings.HasPrefix(written, "(") || !strings.HasSuffix(written, ")") {
		return nil
	}
	inner := strings.TrimSuffix(strings.TrimSpace(written[1:len(written)-1]), ",")
	standsAlone := call.Parent.Is(ast.Define, ast.Assign, ast.Block, ast.Statement, ast.Return) &&
		!arguments[0].Is(ast.Comprehension, ast.Assign, ast.Define)
	isTight := arguments[0].Is(ast.Identifier, ast.Call, ast.Member, ast.Index, ast.String) ||
		arguments[0].Is(ast.Number) && !call.Parent.Is(ast.Member)
	endsInComment := strings.ContainsAny(call.Source.Text[arguments[len(arguments)-1].End:call.End], "#/")
	switch {
	case endsInComment, len(arguments) > 1 && !strings.HasSuffix(call.Child(ast.AsCallee).Text(), "!"):
		return nil
	case len(arguments) > 1:
		inner = written
	case strings.Contains(inner, "\n") || !standsAlone && !isTight:
		// A trailing comma between the brackets would make a tuple.
		inner = "(" + inner + ")"
	}
	return &rule.Edit{Span: source.Span(call.Span), Text: inner}
}

// separatesNeighbours reports whether, without the statement, the next would continue one that has no semicolon.
func (a *analysis) separatesNeighbours(statement *ast.Node) bool {
	if statement.Next == nil || strings.IndexAny(statement.Next.Text(), "([`+-/<") != 0 ||
		strings.HasSuffix(statement.Source.Text[statement.End:statement.Next.Start], ";") {
		return false
	}
	isOpen := false
	for sibling := statement.Parent.First; sibling != statement; sibling = sibling.Next {
		if !a.removable[sibling] {
			isOpen = !strings.HasSuffix(sibling.Text(), ";")
		}
	}
	return isOpen
}

// holdsLastUse reports whether a Go variable, or a package that an argument names, would be left unused, which does not compile.
func (a *analysis) holdsLastUse(found leftover) bool {
	if found.family != syntax.Go {
		return false
	}
	for node := range found.node.Walk() {
		binding := a.code.Lookup(node)
		if !node.Is(ast.Identifier) || binding == nil || node == found.node.Receiver() {
			continue
		}
		if binding.Definition.Is(ast.Define, ast.Assign, ast.Loop, ast.Import) &&
			!a.isUsed(binding, func(use *ast.Node) bool { return use.Role == ast.AsTarget || a.removable[use.Statement()] }) {
			return true
		}
	}
	return false
}

func (a *analysis) isUsed(binding *syntax.Binding, ignore func(use *ast.Node) bool) bool {
	for use := range a.code.All(ast.Identifier) {
		if use.Text() == binding.Name && !binding.Definition.Contains(use.Span) && a.code.Lookup(use) == binding && !ignore(use) {
			return true
		}
	}
	return false
}

// keepsBlockFilled reports whether the statement is the one to stay in a block of nothing but leftovers.
func (a *analysis) keepsBlockFilled(statement *ast.Node) bool {
	if !statement.Parent.Is(ast.Block) && statement.Parent.Type() != "statement_list" {
		return false
	}
	var last *ast.Node
	for sibling := range statement.Parent.Children() {
		goesWithItsCall := func(other leftover) bool { return a.importOnlyFor(other) == sibling }
		if a.removable[sibling] {
			last = sibling
		} else if !sibling.Is(ast.Import) || !slices.ContainsFunc(a.leftovers, goesWithItsCall) {
			return false
		}
	}
	return last == statement
}

var rubyDebuggers = []string{"pry", "pry-byebug", "pry-remote", "byebug", "debug", "irb"}

// importOnlyFor returns the import statement that serves nothing but this call, or nil.
func (a *analysis) importOnlyFor(found leftover) *ast.Node {
	return source.Remember(&a.imports, found.node, func() *ast.Node { return a.findImportOnlyFor(found) })
}

func (a *analysis) findImportOnlyFor(found leftover) *ast.Node {
	root := found.node.Child(ast.AsCallee)
	if root == nil {
		return nil
	}
	for root.Is(ast.Member, ast.Call) && root.First != nil {
		root = root.First
	}
	var statement *ast.Node
	binding, binds := a.code.Lookup(root), 0
	for _, imported := range a.code.Imports() {
		if found.family == syntax.Ruby && found.kind == breakpoint && len(a.leftovers) == 1 && slices.Contains(rubyDebuggers, imported.Module) {
			statement, binds = imported.Node, 1
		} else if binding != nil && imported.Node == binding.Definition {
			statement, binds = imported.Node, binds+len(imported.Binds)
		}
	}
	if binds != 1 || binding != nil && a.isUsed(binding, func(use *ast.Node) bool { return found.node.Contains(use.Span) }) {
		return nil
	}
	if found.family == syntax.Go {
		if declaration := statement.Parent; declaration.First.Next == statement && statement.Next == nil {
			return declaration
		}
		return statement
	}
	if statement.Parent.Is(ast.Module) || statement.Parent == found.node.Statement().Parent {
		return statement
	}
	return nil
}

// extent is what goes with a statement: its lines if it has them to itself, or else the separator after it.
func (a *analysis) extent(statement *ast.Node) source.Span {
	first, last := a.file.LineOf(statement.Start), a.file.LineOf(statement.End-1)
	before := a.file.Source(source.Span{Start: a.file.Line(first).Start, End: statement.Start})
	lineEnd := max(a.file.Line(last).End, statement.End)
	rest := a.file.Source(source.Span{Start: statement.End, End: lineEnd})
	after := strings.TrimLeft(rest, "; \t")
	endsLine := after == "" || a.isTrailingComment(after)
	switch {
	case !endsLine:
		return source.Span{Start: statement.Start, End: lineEnd - len(after)}
	case strings.TrimSpace(before) != "":
		separator := strings.TrimRight(rest[:len(rest)-len(after)], " \t")
		return source.Span{Start: statement.Start - len(before) + len(strings.TrimRight(before, " \t")), End: statement.End + len(separator)}
	}
	// The gaps above and below become one, as wide as the wider.
	isBlank := func(line int) bool {
		span := a.file.Line(line)
		return span.Start == span.End && span.End < len(a.file.Text)
	}
	for above := first - 1; isBlank(above) && isBlank(last+1); above-- {
		last++
	}
	return source.Span{Start: a.file.Line(first).Start, End: min(a.file.Line(last).End+1, len(a.file.Text))}
}

// isTrailingComment reports whether the rest of a line is only a comment.
func (a *analysis) isTrailingComment(rest string) bool {
	switch a.file.Language.Family() {
	case syntax.Python, syntax.Ruby, syntax.Shell:
		return strings.HasPrefix(rest, "#")
	case syntax.PHP:
		// A closing tag ends a comment, and #[ opens an attribute.
		return (strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "#")) && !strings.HasPrefix(rest, "#[") && !strings.Contains(rest, "?>")
	default:
		return strings.HasPrefix(rest, "//")
	}
}
