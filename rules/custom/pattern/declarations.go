package pattern

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
)

// isTyped reports whether the language's parameters and methods must have a type.
func (s *speller) isTyped() bool { return s.family == syntax.Java || s.family == syntax.CSharp }

// head returns the words of the statement that is being spelled.
func (s *speller) head() []string {
	text := s.out.String()
	return strings.Fields(text[strings.LastIndexAny(text, "{};")+1:])
}

// closing returns the length of the parentheses that open a text, with what they hold.
func closing(text string) int {
	for at, depth := 0, 0; at < len(text); at++ {
		switch text[at] {
		case '"', '\'':
			at += quotedLength(text[at:]) - 1
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

// opensBody reports whether a brace follows the parentheses that open a text.
func opensBody(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text[closing(text):]), "{")
}

// parenthesis tells what the parentheses that open a text are for.
func (s *speller) parenthesis(text string) opening {
	before := s.out.String()
	name := before[len(strings.TrimRightFunc(before, func(r rune) bool { return r < 128 && isWordByte(byte(r)) })):]
	words := append([]string{""}, s.head()...)
	last := words[len(words)-1]
	isAnnotation := s.family == syntax.Java && strings.HasSuffix(before, "@"+name)
	isClosure := s.family == syntax.PHP && strings.HasSuffix(last, "function")
	isControl := slices.Contains(strings.Fields("if for foreach while switch catch using lock synchronized try"), last)
	return opening{
		bracket: '(', isNamed: isAnnotation && strings.Contains(text[:closing(text)], "="),
		declares: isClosure || s.needsSemicolons() && !isControl && s.followsDeclaredName(),
	}
}
