// Package bodies guesses from a text's layout where the bodies of its functions are, far faster than a parser can tell.
// A guess may be wrong or missing. The parser then confirms each one.
package bodies

import (
	"iter"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Finder yields the spans that look like bodies, in order. No span lies in another.
// It passes over the places that isRefused knows to start no body, and looks for bodies inside them.
type Finder func(text string, isRefused func(start int) bool) iter.Seq[ast.Span]

// Braced finds bodies that stand between a brace at the end of a line and one at the start of another.
func Braced(text string, isRefused func(int) bool) iter.Seq[ast.Span] {
	return func(yield func(ast.Span) bool) {
		for at := 0; ; {
			brace := strings.Index(text[at:], "{\n")
			if brace < 0 {
				return
			}
			start := at + brace
			if at = start + len("{\n"); isRefused(start) || !endsInHeader(text[:start]) {
				continue
			}
			length, isClosed := untilClosingBrace(text[at:])
			if at += length; isClosed && !yield(ast.Span{Start: start, End: at}) {
				return
			}
		}
	}
}

// endsInHeader reports whether a text ends as a function's header does: in parameters, and perhaps a type or an arrow.
func endsInHeader(before string) bool {
	before = strings.TrimRight(before, " \t\n")
	line := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t}")
	if strings.HasSuffix(line, "=>") || strings.HasPrefix(line, "throws ") {
		return true
	}
	lastBracket := strings.LastIndexAny(line, "()")
	if lastBracket < 0 || line[lastBracket] == '(' || strings.ContainsAny(line[len(line)-1:], ":<|&,=[$") {
		return false
	}
	if line == ")" {
		line = openingLine(before) + line
	}
	firstWord := line[:strings.IndexAny(line, " ()")]
	statements := []string{"if", "else", "elseif", "for", "foreach", "while", "switch", "catch", "using", "*", "//"}
	return !slices.Contains(statements, firstWord) && !strings.Contains(line, "class ") &&
		!strings.Contains(line, "record ") && !strings.Contains(line, "new ")
}

// openingLine returns the line that opens the bracket which a text ends in: the last that is indented as little.
func openingLine(text string) string {
	const longestHeader = 2000
	lines := strings.Split(text[max(0, len(text)-longestHeader):], "\n")
	closing := lines[len(lines)-1]
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		if !isBlank(line) && indentOf(line) <= indentOf(closing) {
			return strings.TrimLeft(line, " \t}")
		}
	}
	return ""
}

// untilClosingBrace reads up to the first closing brace that is less indented than the first line.
// It reports whether all braces on the way pair up, those in strings and comments included.
func untilClosingBrace(inside string) (length int, isClosed bool) {
	depth, bodyIndent := 0, -1
	for line := range strings.Lines(inside) {
		indent := indentOf(line)
		if bodyIndent < 0 && !isBlank(line) {
			bodyIndent = indent
		}
		if !isBlank(line) && line[indent] == '}' && (indent < bodyIndent || depth == 0) {
			return length + indent + 1, depth == 0 && indent < bodyIndent
		}
		length += len(line)
		if depth += strings.Count(line, "{") - strings.Count(line, "}"); depth < 0 {
			break
		}
	}
	return length, false
}

func indentOf(line string) (width int) {
	for width < len(line) && (line[width] == ' ' || line[width] == '\t') {
		width++
	}
	return width
}

func isBlank(line string) bool {
	indent := indentOf(line)
	return indent == len(line) || line[indent] == '\n'
}
