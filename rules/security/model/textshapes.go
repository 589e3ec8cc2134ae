package model

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// Words that stand for a shape of text, for the conditions that ask for one.
const (
	// statementShape is SQL's first word where a statement may start, and commandShape a program's name that opens a
	// string.
	statementShape = "<statement>"
	commandShape   = "<command>"
	// repetitionShape is a group that is repeated, and credentialShape a name that speaks of one.
	repetitionShape = "<repetition>"
	credentialShape = "<credential>"
	// markupShape is a string that starts with a tag.
	markupShape = "<markup>"
	// routeShape is a string that starts with a slash, as a call's first argument.
	routeShape = "<route>"
	// backtickShape opens a command in Ruby, and constructorShape is a call of JavaScript's Function.
	backtickShape    = "<backtick>"
	constructorShape = "<constructor>"
	// keyedWriteShape is an assignment to what a variable selects, as in `node[key] = value`.
	keyedWriteShape = "<keyed write>"
	// remoteCallShape is the last parameter of a Go method, if its type is a request of another package.
	remoteCallShape = "<remote call>"
	// publishedShape is a credential's name with a prefix that makes a bundler give it to the browser.
	publishedShape = "<published>"
	// rootShape is the name of a folder that is meant to confine, at the start of a path.
	rootShape = "<root>"
	// requestShape, controllerShape and signatureShape are names that end in those words.
	requestShape    = "<request>"
	controllerShape = "<controller>"
	signatureShape  = "<signature>"
)

func punctuationShape(text string, at int) string {
	if at+2 >= len(text) {
		return ""
	}
	switch c, next := text[at], text[at+1]; {
	case c == ')' && (next == '+' || next == '*' || next == '{' && '0' <= text[at+2] && text[at+2] <= '9'):
		return repetitionShape
	case c == '/' && at > 0 && isQuote(text[at-1]) &&
		strings.HasSuffix(strings.TrimRight(text[max(0, at-40):at-1], " \t\n"), "("):
		return routeShape
	case c == ']' && isAssignment(strings.TrimLeft(text[at+1:], " ")) && isKeyedTwice(text, at):
		return keyedWriteShape
	case c == '<' && at > 0 && isQuote(text[at-1]) && source.IsNamePart(next):
		return markupShape
	case c == '`', c == '%' && next == 'x':
		return backtickShape
	}
	return ""
}

func isAssignment(rest string) bool {
	rest = strings.TrimLeft(rest, "|?")
	return strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}

// isKeyedTwice reports whether a bracket ends `holder[key]`, and the text around it selects from that holder again.
func isKeyedTwice(text string, end int) bool {
	const reach = 2000
	from := max(0, end-reach)
	open := from + strings.LastIndexByte(text[from:end], '[')
	if open < from || open+1 == end || isQuote(text[end-1]) {
		return false
	}
	start := open
	for start > from && source.IsNamePart(text[start-1]) {
		start--
	}
	around := text[from:min(len(text), end+reach)]
	for at := range source.Words(around, text[start:open+1]) {
		before := strings.TrimRight(around[:at], " ")
		if start < open && before != "" && strings.Contains("=(,", before[len(before)-1:]) {
			return true
		}
	}
	return false
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func wordShape(text string, start, end int) string {
	word := text[start:end]
	if len(word) >= len("token") && endsAsCredential(word) {
		if isPublished(word) {
			return publishedShape
		}
		return credentialShape
	}
	switch {
	case word == "Function" && strings.HasPrefix(text[end:], "("):
		return constructorShape
	case strings.HasSuffix(word, "Request") && start > 0 && text[start-1] == '.' &&
		strings.HasPrefix(text[end:], ") ("):
		return remoteCallShape
	case strings.HasSuffix(word, "Request"):
		return requestShape
	case strings.HasSuffix(word, "ignature"):
		return signatureShape
	case strings.HasSuffix(word, "Controller"), word == "ControllerBase":
		return controllerShape
	case startsPathAsRoot(text, start, end):
		return rootShape
	}
	if end == len(text) || text[end] > ' ' || start == 0 || len(word) > len("savepoint") {
		return ""
	}
	opensString := isQuote(text[start-1])
	if opensString && IsProgram(word) {
		return commandShape
	}
	if isStatementWord(word) && opensStatement(text, start, word) {
		return statementShape
	}
	return ""
}

// opensStatement reports whether SQL follows from a word on. In lower case, it must stand at the start of a string.
func opensStatement(text string, start int, word string) bool {
	const longestList = 2000
	before := strings.TrimRight(text[max(0, start-nearby):start], " \t\r\n(")
	isQuoted := before != "" && isQuote(before[len(before)-1])
	if word != strings.ToUpper(word) && !isQuoted {
		return false
	}
	rest := text[start:min(len(text), start+longestList)]
	if word != strings.ToUpper(word) && word != strings.ToLower(word) {
		rest, _, _ = strings.Cut(rest, "\n") // it is more likely a sentence
	}
	return LooksLikeSQL(withoutQuotes.Replace(rest))
}

var withoutQuotes = strings.NewReplacer(`"`, " ", "'", " ", "`", " ", `\n`, " ")

// RunsTests reports whether a file is a test by its content as well as by its path. Other files beside the tests,
// such as a sample application, may serve real requests.
func RunsTests(path, text string) bool {
	return source.RoleOf(path) == source.Test && ContainsAny(text,
		"testing.", "def test_", "@Test", "describe(", "it('", "test('", "function test", "RSpec", "[Fact]", "[Test]",
		"#[test]")
}
