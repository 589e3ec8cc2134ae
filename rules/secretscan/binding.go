package secretscan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// longestGap bounds the white space between a name and its value.
const longestGap = 120

// Each operator comes before those that start it.
var operators = []string{
	"===", "!==", "||=", "??=", "==", "!=", ":=", "=>", "?=", "?:", "||", "??", "<-", "or ", "=", ":",
}

// valueOf finds the literal that a name is bound to, in any of the ways that languages and formats have.
func (s *scan) valueOf(name source.Span) (literal, bool) {
	text, at := s.text, name.End
	if ascii.Is(text, name.Start-2, "${") && ascii.Byte(text, at) == ':' {
		return s.substitutionDefault(at + 1)
	}
	isQuoted := ascii.Quote.At(text, at)
	if isQuoted {
		at++
	}
	switch c := ascii.Byte(text, at); {
	case c == '>' || c == '<':
		if value, found := s.markedUpValue(name); found {
			return value, true
		}
	case c == '{' && !isQuoted:
		return s.oddlyQuoted(at)
	case c == ',' && !isQuoted:
		// A constant names the value in put(Keys.PASSWORD, value), and an atom does in Erlang's {password, value}.
		value, found := s.expression(ascii.Blank.SkipUpTo(text, at+1, 1))
		opening := ascii.Byte(text, name.Start-1)
		return value, found && (opening == '(' || opening == '{')
	case c == '(' && !isQuoted:
		return s.setterArgument(name, at+1)
	case c == ']' || c == ')' && isQuoted:
		at++
	case c == '[':
		if end := ascii.Word.SkipUpTo(text, at+1, 8); ascii.Byte(text, end) == ']' {
			at = end + 1
		}
	}
	next := s.afterBlanks(at)
	if end, found := s.operatorEnd(next); found {
		return s.assigned(next, end)
	}
	if value, found := s.pairedValue(at); found {
		return value, true
	}
	if value, found := s.nextArgument(name, at); found {
		return value, true
	}
	if isQuoted {
		return s.defaultArgument(name, next)
	}
	return s.unmarkedValue(name, next)
}

// nextArgument reads the item after a flag in a list of arguments.
func (s *scan) nextArgument(flag source.Span, at int) (literal, bool) {
	if !ascii.Is(s.text, flag.Start, "--") {
		return literal{}, false
	}
	value, found := s.nextInList(literal{Span: between(at, at), inList: true})
	value.inList = false
	return value, found && ascii.Byte(s.text, value.Start) != '-'
}

// afterBlanks also passes over a no-break space, which comes with text pasted from a web page.
func (s *scan) afterBlanks(at int) int {
	if at = ascii.Blank.SkipUpTo(s.text, at, longestGap); ascii.Is(s.text, at, "\u00a0") {
		return ascii.Blank.SkipUpTo(s.text, at+len("\u00a0"), longestGap)
	}
	return at
}

func (s *scan) operatorEnd(at int) (end int, found bool) {
	c := ascii.Byte(s.text, at)
	if strings.IndexByte("=:!|?<o", c) < 0 || ascii.Is(s.text, at, "::") {
		return at, false
	}
	for _, operator := range operators {
		if operator[0] == c && ascii.Is(s.text, at, operator) {
			return at + len(operator), true
		}
	}
	return at, false
}

// assigned reads what follows the operator between two positions.
func (s *scan) assigned(operator, end int) (literal, bool) {
	at := s.afterBlanks(end)
	isColon := s.text[operator] == ':' && end == operator+1
	if isColon {
		if value, found := s.afterType(at); found {
			return value, true
		}
		if c := ascii.Byte(s.text, at); c == '|' || c == '>' {
			// A YAML block scalar.
			return s.bare(
				ascii.Space.SkipUpTo(s.text, (ascii.Hyphen|ascii.PlusSlash).SkipUpTo(s.text, at+1, 1), longestGap))
		}
		if at > end && (ascii.Byte(s.text, at) == '&' || ascii.Is(s.text, at, "!!")) {
			// A YAML anchor or tag.
			at = ascii.Blank.SkipUpTo(s.text, ascii.Visible.SkipUpTo(s.text, at, longestName), longestGap)
		}
	}
	if ascii.Byte(s.text, at) == '\\' && ascii.LineBreak.At(s.text, at+1) {
		at++
	}
	if ascii.LineBreak.At(s.text, at) {
		return s.onNextLine(ascii.Space.SkipUpTo(s.text, at, longestGap), isColon)
	}
	if at == end && ascii.Byte(s.text, at) == '{' && ascii.IsFolded(s.text, operator-len(";pwd"), ";pwd=") {
		// ODBC quotes with braces.
		return s.enclosed(at+1, '}')
	}
	if value, found := s.expression(at); found {
		return value, true
	}
	if end > operator+1 && !ascii.Is(s.text, operator, ":=") && !ascii.Is(s.text, operator, "?=") {
		return literal{}, false
	}
	value, found := s.bare(at)
	// Words may follow NAME=value on a command line.
	value.inSentence = value.inSentence && (isColon || at > end)
	return value, found
}

// onNextLine reads a string, or after a colon a YAML list or a word that stands alone.
func (s *scan) onNextLine(at int, afterColon bool) (literal, bool) {
	if !afterColon || ascii.Quote.At(s.text, at) {
		value, found := s.expression(at)
		return value, found && ascii.Byte(s.text, value.End+1) != ':'
	}
	isItem := ascii.Is(s.text, at, "- ")
	if isItem {
		at += len("- ")
	} else if !ascii.Blank.At(s.text, at-1) {
		return literal{}, false
	}
	// Only a generated value is sure not to be the first line of some other block.
	value, found := s.scalar(at)
	value.inSentence, value.inList = true, isItem
	return value, found && (!value.bare || !(ascii.Visible|ascii.Blank).At(s.text, value.End))
}

// afterType reads the value of a declaration whose type starts at a position.
func (s *scan) afterType(at int) (literal, bool) {
	for end := min(len(s.text), at+32); at < end; at++ {
		c := s.text[at]
		if c == '=' {
			return s.expression(ascii.Space.SkipUpTo(s.text, at+1, longestGap))
		}
		if !(ascii.Word | ascii.Dot).Has(c) && strings.IndexByte(" &[]<>?|", c) < 0 &&
			!ascii.Is(s.text, at, "'static") {
			break
		}
	}
	return literal{}, false
}

// pairedValue reads a value that has a field of its own beside the name, as in XML settings and Kubernetes variables.
func (s *scan) pairedValue(at int) (literal, bool) {
	if ascii.Byte(s.text, at) == ',' {
		at++
	}
	at = ascii.Quote.SkipUpTo(s.text, ascii.Space.SkipUpTo(s.text, at, longestGap), 1)
	if !ascii.IsFolded(s.text, at, "value") {
		return literal{}, false
	}
	at = ascii.Blank.SkipUpTo(s.text, ascii.Quote.SkipUpTo(s.text, at+len("value"), 1), longestGap)
	if end, found := s.operatorEnd(at); found {
		return s.assigned(at, end)
	}
	return literal{}, false
}

// defaultArgument reads the value in put("NAME", value), and the default of a look-up such as getenv("NAME", value).
func (s *scan) defaultArgument(name source.Span, at int) (literal, bool) {
	if ascii.Byte(s.text, ascii.Space.SkipBack(s.text, name.Start-1, longestGap)-1) != '(' {
		return literal{}, false
	}
	for _, link := range [...]string{",", "{", ".unwrap_or(", ".unwrap_or_else(|_|", ".orElse(", ".getOrElse("} {
		if !ascii.Is(s.text, at, link) {
			continue
		}
		at = ascii.Space.SkipUpTo(s.text, at+len(link), longestGap)
		if ascii.Is(s.text, at, "default=") {
			at += len("default=")
		}
		return s.expression(at)
	}
	return literal{}, false
}

// setterArgument reads the value in setPassword(value), and passes over calls that look one up.
func (s *scan) setterArgument(name source.Span, at int) (literal, bool) {
	value, found := s.expression(at)
	if !found {
		return value, false
	}
	callee := s.source(name)
	words := wordsOf(callee[bytes.LastIndexByte(callee, '.')+1:])
	if slices.Equal(words, []string{"equals"}) {
		return value, true
	}
	return value, promiseOf(words) != nothing &&
		!listed(" get has is read load find fetch lookup delete remove contains ", words[0])
}

// unmarkedValue reads a value that only space separates from its name: after a flag or a directive, or in SQL.
func (s *scan) unmarkedValue(name source.Span, at int) (literal, bool) {
	if at == name.End {
		return literal{}, false
	}
	if ascii.IsFolded(s.text, at, "by '") {
		at += len("by ")
	}
	// Backticks after a word are prose.
	if span, _, found := s.quoted(at); found {
		return literal{Span: span}, s.text[at] != '`'
	}
	if ascii.Is(s.text, at, "string =") || ascii.Is(s.text, at, "As String") {
		return s.afterType(at)
	}
	if accessors := "{ get; set; }"; ascii.Is(s.text, at, accessors) {
		return s.afterType(at + len(accessors))
	}
	if ascii.Is(s.text, at, "is ") {
		value, found := s.scalar(at + len("is "))
		return literal{Span: value.Span, bare: true, inSentence: true}, found
	}
	if (s.text[name.Start] == '-' || ascii.Is(s.text, name.Start-len(" set "), " set ")) &&
		ascii.Byte(s.text, at) != '-' {
		value, found := s.bare(at)
		return literal{Span: value.Span, bare: true, inSentence: s.text[name.Start] != '-'}, found
	}
	before := ascii.Blank.SkipBack(s.text, name.Start, longestGap)
	if before > 0 && s.text[before-1] != '\n' && !ascii.Is(s.text, before-3, "ENV") {
		return literal{}, false
	}
	value, found := s.bare(at)
	// A line of prose has the same form, so only a directive in a configuration file counts in full.
	value.inSentence = value.inSentence || !isConfiguration(s.path)
	return value, found
}

// substitutionDefault reads the default in ${NAME:-value} and ${name:value}.
func (s *scan) substitutionDefault(at int) (literal, bool) {
	at = (ascii.Hyphen | ascii.Equals).SkipUpTo(s.text, at, 1)
	if span, _, found := s.quoted(at); found {
		return literal{Span: span}, true
	}
	value, found := s.enclosed(at, '}')
	return value, found && s.text[at] != '?' && s.text[at] != '+'
}
