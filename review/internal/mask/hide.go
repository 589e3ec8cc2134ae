package mask

import (
	"bytes"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

const quotes = "\"'`"

// hide writes filler over a span of the copy of raw. It leaves what the code around the value
// needs to parse: line breaks, interpolations, and quotes that open or close its strings.
func hide(copied, raw []byte, span source.Span, filler byte) {
	masked, value := copied[span.Start:span.End], raw[span.Start:span.End]
	multiline, keptQuotes := bytes.IndexByte(value, '\n') >= 0, quotes
	if !multiline {
		keptQuotes = quotesOfCode(raw, span)
	}
	for i := 0; i < len(value); {
		if kept := structureAt(value, i, multiline, keptQuotes); kept > 0 && kept < len(value) {
			i += kept
			continue
		}
		if value[i] == '\\' && i+1 < len(value) { // Half of a pair would escape what follows it.
			masked[i] = filler
			i++
		}
		masked[i] = filler
		i++
	}
}

// quotesOfCode returns the kinds of quote in a value that pair with one elsewhere on its line.
// Any other quote is a character of the secret.
func quotesOfCode(raw []byte, span source.Span) (kinds string) {
	const reach = 1000
	for _, quote := range []byte(quotes) {
		isOdd := func(text []byte) bool {
			return (bytes.Count(text, []byte{quote})-bytes.Count(text, []byte{'\\', quote}))%2 == 1
		}
		if !isOdd(raw[span.Start:span.End]) {
			continue
		}
		before := raw[max(0, span.Start-reach):span.Start]
		after, _, _ := bytes.Cut(raw[span.End:min(len(raw), span.End+reach)], []byte("\n"))
		if isOdd(before[bytes.LastIndexByte(before, '\n')+1:]) != isOdd(after) {
			kinds += string(quote)
		}
	}
	return kinds
}

// structureAt returns how many bytes from i belong to the code and not to the secret.
func structureAt(value []byte, i int, multiline bool, keptQuotes string) int {
	c, rest := value[i], value[i+1:]
	switch {
	case c == '\n' || strings.IndexByte(keptQuotes, c) >= 0:
		return 1
	case c == '\\' && len(rest) > 0 && strings.IndexByte(keptQuotes+"\n", rest[0]) >= 0:
		return 2
	case multiline && (c == ' ' || c == '\t'):
		return 1
	case multiline && (c == '+' || c == ',') && i > 0 && strings.IndexByte(quotes+" \t", value[i-1]) >= 0:
		return 1
	case (c == '$' || c == '#') && len(rest) > 0:
		if length := bracedName(rest, "_.ABCDEFGHIJKLMNOPQRSTUVWXYZ"); length > 0 {
			return 1 + length
		}
	}
	return bracedName(value[i:], "_.")
}

// bracedName returns the length of a leading {name} of lower-case letters and others.
func bracedName(text []byte, others string) int {
	if text[0] != '{' {
		return 0
	}
	rest := bytes.TrimLeft(text[1:], "abcdefghijklmnopqrstuvwxyz"+others)
	if len(rest) == 0 || rest[0] != '}' {
		return 0
	}
	return len(text) - len(rest) + 1
}
