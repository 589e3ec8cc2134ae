package bodies

import (
	"iter"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Indented finds the lines that are indented under a def statement.
func Indented(text string, isRefused func(int) bool) iter.Seq[ast.Span] {
	return func(yield func(ast.Span) bool) {
		for at := 0; ; {
			keyword := strings.Index(text[at:], "def ")
			if keyword < 0 {
				return
			}
			at += keyword
			lineStart := at - len("async ")
			if !strings.HasSuffix(text[:at], "async ") {
				lineStart = at
			}
			lineStart = len(strings.TrimRight(text[:lineStart], " \t"))
			if at += len("def "); lineStart > 0 && text[lineStart-1] != '\n' {
				continue
			}
			length, opensBlock := untilEndOfHeader(text[at:])
			if at += length; !opensBlock {
				continue
			}
			body := indentedLines(text[at:], indentOf(text[lineStart:]))
			body.Start, body.End = body.Start+at, body.End+at
			if at = body.End; !isRefused(body.Start) && isComplete(text[body.Start:body.End]) && !yield(body) {
				return
			}
		}
	}
}

func untilEndOfHeader(text string) (length int, opensBlock bool) {
	depth := 0
	for line := range strings.Lines(text) {
		length += len(line)
		if depth += openBrackets(line); depth <= 0 {
			return length, strings.HasSuffix(line, ":\n")
		}
	}
	return length, false
}

// indentedLines returns the span of the code at the start of a text that is indented further than a header.
func indentedLines(text string, headerIndent int) (body ast.Span) {
	offset := 0
	for line := range strings.Lines(text) {
		switch indent := indentOf(line); {
		case isBlank(line), line[indent] == '#' && (indent <= headerIndent || body.End == 0):
		case indent <= headerIndent:
			return body
		default:
			if body.End == 0 {
				body.Start = offset + indent
			}
			body.End = offset + len(strings.TrimRight(line, " \t\n"))
		}
		offset += len(line)
	}
	return body
}

// isComplete is false for code that seems to end inside brackets, a long string or a continued line.
func isComplete(code string) bool {
	return code != "" && openBrackets(code) == 0 && strings.Count(code, `"""`)%2 == 0 &&
		strings.Count(code, "'''")%2 == 0 && !strings.HasSuffix(code, `\`)
}

func openBrackets(code string) (depth int) {
	for _, pair := range [...]string{"()", "[]", "{}"} {
		depth += strings.Count(code, pair[:1]) - strings.Count(code, pair[1:])
	}
	return depth
}
