package debugcode

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// maxFixable keeps the search for other uses of a name from growing with the square of a file.
const maxFixable = 200

// removal is the fix that takes a leftover out. It is nil if that would drop a value or an effect,
// or leave an empty block or an unused name.
func (a *analysis) removal(found leftover) *rule.Fix {
	if a.code.HasErrors || len(a.leftovers) > maxFixable || isEntangled(found.node) || !a.isAsWritten(found.node) {
		return nil
	}
	statement, isRust := wholeStatement(found.node), found.family == syntax.Rust
	// In these languages a block's last expression is its value.
	isValue := statement == nil || statement == found.node && statement.Next == nil && found.returnsArgument
	staysInPart := isValue || a.hasEffects(found.node) || a.holdsLastUse(found)
	fix := &rule.Fix{Safe: true}
	var edit *rule.Edit
	switch {
	case found.returnsArgument && isRust && !isValue && (staysInPart || a.takesOwnership(found.node)):
		edit = dropInstead(found)
	case found.returnsArgument && (isValue || a.hasEffects(found.node)):
		edit, fix.Safe = unwrap(found), !isRust || a.keepsMove(found.node)
	case !staysInPart:
		edit, fix.Safe = a.deletion(statement, found.family), !isValueOfBlock(statement, found.family)
	}
	if edit == nil {
		return nil
	}
	fix.Edits = []rule.Edit{*edit}
	own := a.importOf(found)
	if own.isUnused && !a.removeImport(fix, own, found) {
		return nil
	}
	// Other modules may import the name from a package's own.
	if own.isUnused && own.statement.Parent.Is(ast.Module) && path.Base(a.file.Path) == "__init__.py" &&
		found.kind != breakpoint {
		fix.Safe = false
	}
	if first := a.firstSharingWith(found); first != nil {
		// Fixes that touch one line are applied one after the other. So this one comes when the other calls are gone,
		// and then takes the import along.
		fix.Edits = append(fix.Edits, rule.Edit{Span: source.Span{Start: first.Start, End: first.Start}})
	}
	return fix
}

// firstSharingWith returns the first of several leftovers that alone use an import, if found is the last of them.
func (a *analysis) firstSharingWith(found leftover) *ast.Node {
	own := a.importOf(found)
	sharers := slices.DeleteFunc(slices.Clone(a.leftovers), func(other leftover) bool {
		return !own.isShared || a.importOf(other).statement != own.statement
	})
	if len(sharers) < 2 || sharers[len(sharers)-1] != found || sharers[0].node.Contains(found.node.Span) {
		return nil
	}
	return sharers[0].node
}

// isAsWritten reports whether a call's lines hold nothing but its own language. An edit could else cut into a
// template's tags, or into a notebook's JSON.
func (a *analysis) isAsWritten(call *ast.Node) bool {
	first, last := a.file.Line(a.file.LineOf(call.Start)), a.file.Line(a.file.LineOf(call.End))
	isTemplate := a.file.Language.IsDocument() && a.file.Language != syntax.HTML
	return !isTemplate && call.Source.Text[first.Start:last.End] == string(a.file.Text[first.Start:last.End])
}

// isEntangled reports whether a call is only text to a macro, or goes on in a heredoc below its line.
func isEntangled(call *ast.Node) bool {
	for node := range call.Walk() {
		if node.Type() == "heredoc_beginning" {
			return true
		}
	}
	for above := call.Parent; above != nil; above = above.Parent {
		isQuoting := above.Is(ast.Call) && slices.Contains([]string{"stringify!", "quote!", "parse_quote!"},
			above.Name())
		if isQuoting || above.Type() == "macro_definition" {
			return true
		}
	}
	return false
}

// deletion removes a statement, or puts an empty one in its place where the code around it needs that.
func (a *analysis) deletion(statement *ast.Node, family syntax.Language) *rule.Edit {
	// A string that becomes a block's first statement is a docstring or a directive.
	promotesString := statement.Parent.First == statement && statement.Next.Child(ast.AsValue).Is(ast.String) &&
		statement.Next.Is(ast.Statement)
	switch {
	case !statement.Parent.Is(ast.Block, ast.Module, ast.Case, ast.Arm) && statement.Parent.Type() != "statement_list":
	case family == syntax.JavaScript && (promotesString || a.separatesNeighbours(statement)):
		return &rule.Edit{Span: source.Span(statement.Span), Text: ";"}
	case !a.keepsBlockFilled(statement) && !promotesString:
		return &rule.Edit{Span: a.extent(withAttributes(statement))}
	case family == syntax.Python:
		return &rule.Edit{Span: source.Span(statement.Span), Text: "pass"}
	}
	return nil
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

// keepsBlockFilled reports whether the statement is the one to stay in a block or case of nothing but leftovers.
func (a *analysis) keepsBlockFilled(statement *ast.Node) bool {
	if statement.Parent.Parent == nil {
		return false
	}
	// C has no label right before a declaration.
	if statement.Parent.Is(ast.Case) && a.code.Language.Family() == syntax.C && statement.Next.Is(ast.Declaration) {
		return true
	}
	var last *ast.Node
	for sibling := range statement.Parent.Children() {
		goesWithItsCall := func(other leftover) bool {
			own := a.importOf(other)
			return own.statement == sibling && own.isUnused && own.name == ""
		}
		switch {
		case a.removable[sibling]:
			last = sibling
		case sibling.Role == ast.AsLabel, sibling.Is(ast.Token), sibling.Type() == "attribute_item":
		case !sibling.Is(ast.Import) || !slices.ContainsFunc(a.leftovers, goesWithItsCall):
			return false
		}
	}
	return last == statement
}

// extent is what goes with a statement: its lines if it has them to itself, or else the separator after it.
func (a *analysis) extent(statement source.Span) source.Span {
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
		return source.Span{
			Start: statement.Start - len(before) + len(strings.TrimRight(before, " \t")),
			End:   statement.End + len(separator),
		}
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
		return (strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "#")) && !strings.HasPrefix(rest, "#[") &&
			!strings.Contains(rest, "?>")
	default:
		return strings.HasPrefix(rest, "//")
	}
}
