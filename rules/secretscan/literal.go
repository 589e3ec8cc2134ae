package secretscan

import (
	"bytes"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

const longestValue = 16 << 10

// literal is a value without its quotes.
type literal struct {
	source.Span
	// bare values have no quotes, so in code they are expressions.
	bare bool
	// inSentence marks a bare value that more words follow.
	inSentence bool
	// inList marks an item that others may follow.
	inList bool
}

// quoted reads the string that starts at a position, and returns its content and its end.
func (s *scan) quoted(at int) (content source.Span, end int, found bool) {
	if !ascii.Quote.At(s.text, at) {
		return content, at, false
	}
	quote := s.text[at]
	if ascii.Byte(s.text, at+1) == quote && ascii.Byte(s.text, at+2) == quote {
		// The text may start on the next line and end before a line of its own.
		if at += 2; ascii.LineBreak.At(s.text, at+1) {
			start := ascii.Space.SkipUpTo(s.text, at+1, longestGap)
			end = start + bytes.Index(s.text[start:min(len(s.text), start+longestCommand)], []byte{quote, quote, quote})
			content = between(start, ascii.Space.SkipBack(s.text, end, longestGap))
			return content, max(at, end+1), content.End > start
		}
	}
	for end = at + 1; end < min(len(s.text), at+longestValue) && s.text[end] != '\n'; end++ {
		switch s.text[end] {
		case '\\':
			end++
		case quote:
			return between(at+1, end), end + 1, end > at+1
		}
	}
	return content, at, false
}

// expression reads a string, which may have a prefix such as b or @, or be wrapped as in []byte("…").
func (s *scan) expression(at int) (literal, bool) {
	for range 3 {
		if ascii.Is(s.text, at, "new ") {
			at += len("new ")
		}
		if value, found := s.oddlyQuoted(at); found {
			return value, true
		}
		if ascii.Byte(s.text, at) == '[' {
			if span, _, found := s.quoted(ascii.Space.SkipUpTo(s.text, at+1, longestGap)); found {
				return literal{Span: span, inList: true}, true
			}
		}
		end := at
		for end < min(len(s.text), at+longestName) &&
			((ascii.Word | ascii.Dot).Has(s.text[end]) || strings.IndexByte("[]:&@", s.text[end]) >= 0) {
			end++
		}
		if end-at <= 2 && ascii.Quote.At(s.text, end) && len(bytes.Trim(s.text[at:end], "bBrRuUfLN8@")) == 0 {
			span, _, found := s.quoted(end)
			return literal{Span: s.withoutScheme(span)}, found
		}
		if ascii.Byte(s.text, end) != '(' {
			break
		}
		next := ascii.Space.SkipUpTo(s.text, end+1, longestGap)
		if !ascii.Quote.At(s.text, ascii.Letter.SkipUpTo(s.text, next, 1)) && end > at || !onlyWraps(s.text[at:end]) {
			break
		}
		at = next
	}
	return literal{}, false
}

// oddlyQuoted reads the strings of Rust's r#"…"#, Erlang's <<"…">>, Ruby's %q(…),
// Bash's $'…' and JSX's {"…"}.
func (s *scan) oddlyQuoted(at int) (literal, bool) {
	switch c := ascii.Byte(s.text, at); {
	case c == 'r' && ascii.Is(s.text, at, `r#"`), c == '<' && ascii.Is(s.text, at, `<<"`):
		span, _, found := s.quoted(at + 2)
		return literal{Span: span}, found
	case c == '$' && ascii.Is(s.text, at, "$'"):
		span, _, found := s.quoted(at + 1)
		return literal{Span: span}, found
	case c == '%' && ascii.IsFolded(s.text, at, "%q("):
		return s.enclosed(at+len("%q("), ')')
	case c == '{':
		span, end, found := s.quoted(at + 1)
		return literal{Span: span}, found && ascii.Byte(s.text, end) == '}'
	}
	return literal{}, false
}

// enclosed reads a word up to a closing mark.
func (s *scan) enclosed(at int, closing byte) (literal, bool) {
	length := bytes.IndexByte(s.text[at:ascii.Visible.SkipUpTo(s.text, at, longestPassword)], closing)
	return literal{Span: between(at, at+length)}, length > 0
}

// nextInList reads the item that follows another, between brackets or in YAML.
func (s *scan) nextInList(item literal) (next literal, found bool) {
	at := ascii.Space.SkipUpTo(s.text, ascii.Quote.SkipUpTo(s.text, item.End, 1), longestGap)
	switch {
	case !item.inList:
	case ascii.Byte(s.text, at) == ',':
		next, found = s.expression(ascii.Space.SkipUpTo(s.text, at+1, longestGap))
	case ascii.Is(s.text, at, "- "):
		next, found = s.scalar(at + len("- "))
	}
	next.inList = true
	return next, found
}

// scalar reads a value with or without quotes.
func (s *scan) scalar(at int) (literal, bool) {
	if value, found := s.expression(at); found {
		return value, true
	}
	return s.bare(at)
}

// onlyWraps reports whether a function's result is its argument in another type or encoding.
func onlyWraps(callee []byte) bool {
	words := wordsOf(callee)
	for _, word := range words {
		if listed(" get getenv env read load lookup config ", word) && !bytes.HasSuffix(callee, []byte("Bytes")) {
			return false
		}
	}
	return len(words) == 0 ||
		listed(" byte bytes str string text secret password credential token key value some from of decode encode "+
			"hex fromhex ptr ", words[len(words)-1])
}

// withoutScheme drops the first word of an Authorization header's value.
func (s *scan) withoutScheme(span source.Span) source.Span {
	if rest := s.afterScheme(span.Start); rest < span.End {
		span.Start = rest
	}
	return span
}

func (s *scan) afterScheme(at int) int {
	for _, scheme := range [...]string{"token ", "apikey ", "api-key ", "key ", "bot ", "ssws ", "oauth "} {
		if ascii.IsFolded(s.text, at, scheme) {
			return at + len(scheme)
		}
	}
	return at
}

// bare reads a value without quotes.
func (s *scan) bare(at int) (literal, bool) {
	text := s.text
	if at = s.afterScheme(at); s.opensSyntax(at) {
		return literal{}, false
	}
	end := at
	for end < at+longestValue && (ascii.Visible&^ascii.Quote).At(text, end) && !s.endsBareValue(end) {
		end++
	}
	if end == at || text[end-1] == ':' {
		return literal{}, false
	}
	inSentence := ascii.Byte(text, end) == ' ' && ascii.Letter.At(text, end+1) || ascii.Foreign.At(text, end)
	end = at + len(bytes.TrimRight(text[at:end], ",;.)]}"))
	// A call or an index is code, even in a comment or a page of documentation.
	if open := nameCharacters.Skip(text, at); open < end && open > at && (text[open] == '(' || text[open] == '[') {
		inSentence = true
	}
	return literal{Span: between(at, end), bare: true, inSentence: inSentence}, true
}

// opensSyntax reports whether a value starts as a collection, an alias or a template does. After NAME= it may start
// with anything.
func (s *scan) opensSyntax(at int) bool {
	c := ascii.Byte(s.text, at)
	isVariable := ascii.Byte(s.text, at-1) == '=' && ascii.Upper.At(s.text, at-2)
	return strings.IndexByte("{[<\\", c) >= 0 || !isVariable && strings.IndexByte("(&*", c) >= 0
}

func (s *scan) endsBareValue(at int) bool {
	switch s.text[at] {
	case '\\':
		return ascii.IsSpaceEscape(s.text, at) || !ascii.Alnum.At(s.text, at+1)
	case '<':
		return ascii.Byte(s.text, at+1) == '/' || ascii.Is(s.text, at, "<br")
	case '&', ';', ',':
		next := nameCharacters.SkipUpTo(s.text, at+1, longestName)
		return next > at+1 && (ascii.Byte(s.text, next) == '=' || ascii.Byte(s.text, next) == ':') ||
			ascii.Is(s.text, at, "&amp;")
	}
	return false
}
