package importsort

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/importsort/convention"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// entry is an import statement with the comments and attributes that move with it.
type entry struct {
	*convention.Import
	// lines are whole, without the last line break.
	lines source.Span
	// blankAbove and commentAbove tell what parts it from the entry before.
	blankAbove, commentAbove bool
}

// unit is some imports that are sorted among themselves.
type unit []entry

// units cuts a file's imports into what the policy's sorter would order.
func units(file *source.File, code *syntax.File, policy convention.Policy) (all []unit) {
	switches := readSwitches(file, code)
	var current unit
	var previous *ast.Node
	// latest holds the last import of each block.
	latest := map[*ast.Node]*ast.Node{}
	flush := func() {
		if len(current) > 0 {
			all = append(all, current)
		}
		current = nil
	}
	imports := code.Imports()
	for i := range imports {
		statement := &imports[i]
		if statement.Node == previous {
			continue
		}
		node := statement.Node
		start, follows := withAttributes(node, latest[node.Parent])
		follows = follows && previous.Parent == node.Parent
		previous, latest[node.Parent] = node, node
		namesSeveral := i+1 < len(imports) && imports[i+1].Node == node
		if namesSeveral || !standsAlone(file, node) || !startsLine(file, start) || switches.isOff(node.Start) {
			flush()
			continue
		}
		next := readEntry(file, code, statement, start)
		if isPinned(file, next, policy) {
			flush()
			continue
		}
		if len(current) > 0 {
			before := current[len(current)-1]
			isParted := next.blankAbove && policy.Scope != convention.Block ||
				next.commentAbove && policy.Scope == convention.Run
			isDetached := len(bytes.TrimSpace(file.Text[before.lines.End:next.lines.Start])) > 0
			if !follows || isParted || isDetached || switches.splits(before.Node.End, node.Start) ||
				policy.Apart != nil && policy.Apart(before.Import, statement) {
				flush()
			}
		}
		if len(current) == 0 && (!follows || next.blankAbove) && !statement.SideEffect {
			next.lines.Start = belowHeading(file, next)
		}
		current = append(current, next)
	}
	flush()
	return all
}

func readEntry(file *source.File, code *syntax.File, statement *convention.Import, start int) (e entry) {
	first := file.LineOf(start)
	for {
		comment := commentEndingOn(file, code, first-1)
		if comment == nil {
			break
		}
		first, e.commentAbove = file.LineOf(comment.Start), true
	}
	e.Import, e.lines = statement, source.Span{
		Start: file.Line(first).Start, End: file.Line(file.LineOf(statement.Node.End - 1)).End,
	}
	e.blankAbove = first > 1 && strings.TrimSpace(file.Source(file.Line(first-1))) == ""
	return e
}

// withAttributes returns where a statement starts, Rust's attributes included, and whether it
// comes right after an earlier one of its block, which may be nil.
func withAttributes(node, earlier *ast.Node) (start int, follows bool) {
	first, follows := node.Parent.First, earlier != nil
	if follows {
		first = earlier.Next
	}
	for sibling := first; sibling != node; sibling = sibling.Next {
		if sibling.Type() != "attribute_item" {
			first, follows = sibling.Next, false
		}
	}
	return first.Start, follows
}

// commentEndingOn returns the comment that ends on a line and has its lines to itself, or nil.
func commentEndingOn(file *source.File, code *syntax.File, number int) *ast.Node {
	line := file.Line(number)
	at, _ := slices.BinarySearchFunc(code.Comments, line.End, func(comment *ast.Node, offset int) int {
		return comment.Start - offset
	})
	if number < 1 || at == 0 {
		return nil
	}
	comment := code.Comments[at-1]
	if file.LineOf(comment.End-1) != number || !standsAlone(file, comment) {
		return nil
	}
	return comment
}

// standsAlone reports whether a node shares its lines with nothing but a comment at the end.
func standsAlone(file *source.File, node *ast.Node) bool {
	lastLine := file.Line(file.LineOf(node.End - 1))
	after := bytes.TrimLeft(file.Text[min(node.End, lastLine.End):lastLine.End], " \t;")
	return startsLine(file, node.Start) && (len(after) == 0 || bytes.HasPrefix(after, []byte("#")) ||
		bytes.HasPrefix(after, []byte("//")) ||
		bytes.HasPrefix(after, []byte("/*")) && bytes.Index(after, []byte("*/")) == len(after)-2)
}

func startsLine(file *source.File, offset int) bool {
	before := bytes.TrimRight(file.Text[:offset], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// belowHeading returns where an entry starts that opens a paragraph. A comment there speaks of the
// whole paragraph, or file, and stays, unless it tells a tool about the next line.
func belowHeading(file *source.File, e entry) int {
	start := e.lines.Start
	for line := range bytes.Lines(file.Text[start:file.Line(file.LineOf(e.Node.Start)).Start]) {
		if substring.AnyIn(string(line), "#[", "///", "next-line", "disable-next", "@ts-ignore", "@ts-expect", "nolint",
			"noinspection", "biome-ignore ", "vetdiff:ignore") &&
			!substring.AnyIn(string(line), "/// <") {
			break
		}
		start += len(line)
	}
	return start
}

func isPinned(file *source.File, e entry, policy convention.Policy) bool {
	lines := file.Source(e.lines)
	// cgo reads the comment above its import.
	isCgo := file.Language == syntax.Go && e.Module == "C"
	return isCgo || substring.AnyIn(lines, "isort: skip", "isort:skip", "prettier-ignore") ||
		policy.Pinned != nil && policy.Pinned(e.Import, lines)
}
