package secretscan

import (
	"bytes"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

// notePlain keeps a value that is not reported out of excerpts and prompts, if its name says that it is a credential.
func (s *scan) notePlain(name source.Span, value literal) {
	if !s.isData(value) {
		return
	}
	promised := s.promiseOfName(name)
	isMode := promised == aToken && listed(credentialModes, string(s.source(value.Span)))
	if promised > perhaps && !isMode && !s.isPartOfIdentifier(name) && !s.spansCode(value) {
		s.plain = append(s.plain, value.Span)
	}
}

func (s *scan) promiseOfName(name source.Span) promise {
	promised, isKnown := s.promises[string(s.source(name))]
	if !isKnown {
		if s.promises == nil {
			s.promises = map[string]promise{}
		}
		promised = promiseOf(wordsOf(s.source(name)))
		s.promises[string(s.source(name))] = promised
	}
	return promised
}

// credentialModes say how credentials are handled, as in `secrets: inherit` and `id-token: write`.
const credentialModes = " inherit read write include omit same-origin required optional "

// isData tells a value from a reference to one, a keyword and a word of a sentence.
func (s *scan) isData(value literal) bool {
	// A text with no path is a message, in which "token: missing" is no value.
	if s.path == "" || value.Start >= value.End || value.inSentence {
		return false
	}
	text := s.source(value.Span)
	if value.bare && len(text) <= len("undefined") &&
		listed(" true false null none nil yes no on off ~ ? undefined ", strings.ToLower(string(text))) {
		return false
	}
	return !judge.IsReference(text)
}

// spansCode reports whether what was read as a value is an expression: the name in `password = typed`,
// or what stands between the strings in `"password='" + typed + "'"`.
func (s *scan) spansCode(value literal) bool {
	afterQuote := value.Start + 1 + bytes.IndexAny(s.source(value.Span), "\"'`")
	return s.inCode(value.Start) || afterQuote < value.End && s.inCode(afterQuote)
}

// wholeSetting reads all of the value on a line such as `name = two words`.
func (s *scan) wholeSetting(name source.Span) (literal, bool) {
	start, found := s.startOfSetting(name)
	if !found {
		return literal{}, false
	}
	end, _ := s.settingEnd(start)
	// These open YAML's collections, aliases, tags and blocks.
	isYAMLSyntax := ascii.Byte(s.text, name.End) == ':' && strings.IndexByte("{[*&!|>#", ascii.Byte(s.text, start)) >= 0
	if ascii.Quote.At(s.text, start) && end > start+1 && s.text[end-1] == s.text[start] {
		start, end = start+1, end-1
	}
	return literal{Span: between(start, end), bare: true}, end > start && !isYAMLSyntax
}
