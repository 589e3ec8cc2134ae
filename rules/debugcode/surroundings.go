package debugcode

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

var (
	// printerVerbs open the name of a function that is there to print, and printerNouns end that of such a type.
	printerVerbs = strings.Fields("print println printf pprint show display dump log debug trace help usage echo " +
		"warn warning info output banner verbose progress say describe notify fatal die emit")
	printerNouns = strings.Fields("printer reporter logger console dumper usage help banner log")
)

// isInPrinter reports whether the name of a function or class around a call says that it is there to print.
func isInPrinter(call *ast.Node) bool {
	named := []ast.Kind{ast.Function, ast.Class}
	for around := call.Enclosing(named...); around != nil; around = around.Enclosing(named...) {
		name := words.Split(around.Name())
		if len(name) == 0 || name[0] == "test" {
			continue
		}
		// In a user interface, showDialog and DisplaySettings print nothing.
		isOnScreen := (name[0] == "show" || name[0] == "display") && strings.Contains(call.Text(), "console")
		if around.Is(ast.Function) && slices.Contains(printerVerbs, name[0]) && !isOnScreen ||
			slices.Contains(printerNouns, name[len(name)-1]) || slices.Contains(name, "print") {
			return true
		}
	}
	return false
}

// isInHandler reports whether a print reports an error: in a catch block, in a function such as on_page_error, or by
// printing the error that it was handed.
func (a *analysis) isInHandler(call *ast.Node, said printed) bool {
	isError := anError.isNamedBy
	if call.Enclosing(ast.Catch) != nil || call.Enclosing(ast.Function).Enclosing(ast.Call).Name() == "catch" {
		return true
	}
	if name := words.Split(call.Enclosing(ast.Function).Name()); len(name) > 1 && name[0] == "on" &&
		name[len(name)-1] == "error" {
		return true
	}
	if slices.ContainsFunc(said.values, isError) && a.isUnder(anError, call) {
		return true
	}
	return len(said.values) > 0 && isError(said.values[len(said.values)-1]) &&
		call.Enclosing(ast.Function).Child(ast.AsParameter) != nil &&
		isError(call.Enclosing(ast.Function).Child(ast.AsParameter)) && endsItsWork(call)
}

// precedesExit reports whether a print explains why the program, or the test, stops.
func precedesExit(call *ast.Node) bool {
	statement := call.Statement()
	if statement == nil || !statement.Next.Is(ast.Statement, ast.Call, ast.Throw) {
		return false
	}
	callee, _, _ := strings.Cut(strings.ToLower(statement.Next.Text()), "(")
	return substring.AnyIn(callee, "exit", "abort", "t.fail")
}

// endsItsWork reports whether nothing follows a call in its block, but a return or other prints.
func endsItsWork(call *ast.Node) bool {
	statement := call.Statement()
	if statement == nil {
		return true
	}
	name := call.Child(ast.AsCallee).Text()
	next := statement.Next
	for next != nil && strings.HasPrefix(next.Text(), name) {
		next = next.Next
	}
	isDone := next.Is(ast.Break, ast.Continue) ||
		next.Is(ast.Return) && (next.First == nil || next.First.Is(ast.Number, ast.Null, ast.Boolean, ast.Member))
	return next == nil || next.Role == ast.AsElse || isDone || next.Text() == "Ok(())" ||
		strings.HasPrefix(next.Text(), "return Ok(())")
}

// isAmongMessages reports whether a print is one of several in a row, of which another is a sentence or a heading.
func (a *analysis) isAmongMessages(call *ast.Node) bool {
	return slices.ContainsFunc(a.rowOfPrints(call), func(other leftover) bool {
		return other.node != call && styleOf(other, readPrint(other.node)) == sentence
	})
}

// rowOfPrints returns a print with its near neighbours. The head of a loop or a condition may stand
// between two of them.
func (a *analysis) rowOfPrints(call *ast.Node) []leftover {
	const reach = 12
	areNeighbours := func(i int) bool {
		upper, lower := a.leftovers[i], a.leftovers[i+1]
		return upper.kind == printing && lower.kind == printing &&
			a.file.LineOf(lower.node.Start)-a.file.LineOf(upper.node.End) <= 2
	}
	own, _ := slices.BinarySearchFunc(a.leftovers, call.Start, func(l leftover, start int) int {
		return l.node.Start - start
	})
	first, last := own, own
	for first > max(0, own-reach) && areNeighbours(first-1) {
		first--
	}
	for last < min(len(a.leftovers)-1, own+reach) && areNeighbours(last) {
		last++
	}
	return a.leftovers[first : last+1]
}

// isMisindented reports whether a call starts its line further left than the code around it, or
// stands above a docstring.
func (a *analysis) isMisindented(call *ast.Node) bool {
	statement := wholeStatement(call)
	if statement == nil || statement.Parent.Parent == nil || a.file.Language == syntax.Notebook {
		return false
	}
	if a.code.Language == syntax.Python {
		return statement.Parent.First == statement && statement.Parent.Parent.Is(ast.Function) &&
			strings.HasPrefix(statement.Next.Text(), `"""`)
	}
	indentation := func(node *ast.Node) []byte {
		line := a.file.Text[a.file.Line(a.file.LineOf(node.Start)).Start:node.Start]
		return line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	}
	own, neighbours := indentation(statement), 0
	if a.file.Line(a.file.LineOf(statement.Start)).Start+len(own) != statement.Start {
		return false
	}
	for _, other := range []*ast.Node{previous(a.file, statement), statement.Next} {
		if other == nil || a.removable[other] {
			continue
		}
		// Widths can be compared only where tabs and spaces are not mixed.
		theirs := indentation(other)
		isFurtherLeft := len(theirs)-len(own) >= 2 || len(own) == 0 && len(theirs) > 0
		if !isFurtherLeft || !bytes.HasPrefix(theirs, own) {
			return false
		}
		neighbours++
	}
	return neighbours > 0
}

// isMarkedForDeletion reports whether a comment after a call says something like "TODO remove".
func (a *analysis) isMarkedForDeletion(call *ast.Node) bool {
	rest := a.file.Source(source.Span{Start: call.End,
		End: min(a.file.Line(a.file.LineOf(call.End)).End, call.End+longestRemark)})
	remark := words.Split(rest)
	isMark := func(word string) bool {
		return slices.Contains([]string{"remove", "delete", "debug", "temp", "xxx"}, word)
	}
	return a.isTrailingComment(strings.TrimLeft(rest, "; \t")) && len(remark) <= 4 &&
		slices.ContainsFunc(remark, isMark)
}

const longestRemark = 80
