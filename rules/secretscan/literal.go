package secretscan

import (
	"bytes"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

const longestValue = 16 << 10

// literal is a value without its quotes.
type literal struct {
	rule.Span
	// bare values have no quotes, so in code they are expressions.
	bare bool
	// inSentence marks a bare value that more words follow.
	inSentence bool
}

// quoted reads the string that starts at a position, and returns its content and its end.
func (s *scan) quoted(at int) (content rule.Span, end int, found bool) {
	if !ascii.Quote.At(s.text, at) {
		return content, at, false
	}
	quote := s.text[at]
	if ascii.Byte(s.text, at+1) == quote && ascii.Byte(s.text, at+2) == quote {
		at += 2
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
		end := at
		for end < min(len(s.text), at+longestName) && ((ascii.Word | ascii.Dot).Has(s.text[end]) || strings.IndexByte("[]:&@", s.text[end]) >= 0) {
			end++
		}
		if end-at <= 2 && ascii.Quote.At(s.text, end) && len(bytes.Trim(s.text[at:end], "bBrRuUfLN8@")) == 0 {
			span, _, found := s.quoted(end)
			return literal{Span: s.withoutScheme(span)}, found
		}
		if ascii.Byte(s.text, end) != '(' && (end > at || ascii.Byte(s.text, end) != '[') {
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

// onlyWraps reports whether a function's result is its argument in another type or encoding.
func onlyWraps(callee []byte) bool {
	words := wordsOf(callee)
	for _, word := range words {
		if listed(" get getenv env read load lookup config ", word) && !bytes.HasSuffix(callee, []byte("Bytes")) {
			return false
		}
	}
	return len(words) == 0 ||
		listed(" byte bytes str string text secret password credential token key value some from of decode encode hex fromhex ptr ", words[len(words)-1])
}

// withoutScheme drops the first word of an Authorization header's value.
func (s *scan) withoutScheme(span rule.Span) rule.Span {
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
	if at = s.afterScheme(at); strings.IndexByte("{[(<\\&*", ascii.Byte(text, at)) >= 0 {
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
	if open := (ascii.Word | ascii.Dot).Skip(text, at); open < end && (text[open] == '(' || text[open] == '[') {
		inSentence = true
	}
	return literal{Span: between(at, end), bare: true, inSentence: inSentence}, true
}

func (s *scan) endsBareValue(at int) bool {
	switch s.text[at] {
	case '\\':
		return ascii.IsSpaceEscape(s.text, at) || !ascii.Alnum.At(s.text, at+1)
	case '<':
		return ascii.Byte(s.text, at+1) == '/' || ascii.Is(s.text, at, "<br")
	case '&', ';', ',':
		next := nameCharacters.SkipUpTo(s.text, at+1, longestName)
		return next > at+1 && (ascii.Byte(s.text, next) == '=' || ascii.Byte(s.text, next) == ':') || ascii.Is(s.text, at, "&amp;")
	}
	return false
}
