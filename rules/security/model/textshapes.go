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
	// builtWordShape is a place in a string at which a value is put in after a blank.
	builtWordShape = "<built word>"
	// clauseShape is a quote that follows "=" or LIKE, and that a placeholder or the end of its string follows.
	clauseShape = "<clause>"
	// contextCallShape is a call of a method on a variable that is named c or ctx.
	contextCallShape = "<context call>"
	// repetitionShape is a group that is repeated, and credentialShape a name that speaks of one.
	repetitionShape = "<repetition>"
	credentialShape = "<credential>"
	// markupShape is a string that starts with a tag, or the end of a tag that a value is built in after.
	markupShape = "<markup>"
	// freeTextShape is a member that may hold what someone typed.
	freeTextShape = "<free text>"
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
	// These are names that end in those words.
	procedureShape  = "<procedure>"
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
	case c == '<' && at > 0 && isQuote(text[at-1]) && source.IsNamePart(next),
		c == '>' && (next == '$' && text[at+2] == '{' || isQuote(next) && strings.HasPrefix(text[at+2:], " +")):
		return markupShape
	case c == '\'' && opensValue(text, at):
		return clauseShape
	case at > 0 && text[at-1] == ' ' && (c == '$' && next == '{' || c == '%' && next == 's' ||
		c == '{' && (next == '}' || source.IsNamePart(next)) || isQuote(c) && strings.HasPrefix(text[at+1:], " +")):
		return builtWordShape
	case c == '`', c == '%' && next == 'x':
		return backtickShape
	}
	return ""
}

// opensValue reports whether a quote stands between a comparison in SQL and a value that is built in.
func opensValue(text string, quote int) bool {
	rest := text[quote+1:]
	if !strings.Contains(`%"{$#`, rest[:1]) {
		return false
	}
	before := strings.TrimRight(text[max(0, quote-len(" like ")):quote], " ")
	return strings.HasSuffix(strings.ToLower(before), "like") ||
		strings.HasSuffix(before, "=") && strings.Count(lineBefore(text, quote), `"`)%2+
			strings.Count(lineBefore(text, quote), "`")%2 > 0
}

// lineBefore returns the text that stands near an offset, before it and on its line.
func lineBefore(text string, at int) string {
	before := text[max(0, at-nearby):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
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
	if open > from && text[end-1] == ']' {
		open = from + strings.LastIndexByte(text[from:open], '[') // the key is itself selected, as in `node[keys[i]]`
	}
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
	case strings.HasSuffix(word, "rocedure"):
		return procedureShape
	case strings.HasSuffix(word, "ignature"):
		return signatureShape
	case strings.HasSuffix(word, "Controller"), word == "ControllerBase":
		return controllerShape
	case (word == "c" || word == "ctx") && callsGetter(text[end:]):
		return contextCallShape
	case spellsFreeText(text, start, end):
		return freeTextShape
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

// callsGetter reports whether a text starts with the call of a method that reads a request's parameter by its name.
func callsGetter(text string) bool {
	method, _, isCalled := strings.Cut(text[:min(len(text), len(`.PostFormValue("`))], `("`)
	return isCalled && ContainsAny(method, "Query", "Param", "Form")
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
