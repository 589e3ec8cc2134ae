package provider

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// Shape spells a format as literal text and runs: {hex:32} is 32 hex digits, {b62:20-40} is 20 to 40
// letters and digits, and {url:20+} is 20 or more. Runs are greedy. What comes before a "|" is no secret.
// The function alphabet lists the kinds of run.
//
// Shapes are read as they are matched, so that nothing is compiled at start-up.
type Shape string

// Part is a literal, or else a run.
type Part struct {
	Literal     string
	Class       ascii.Class
	Least, Most int
}

// secretMark is the literal at which the secret part of a shape starts.
const secretMark = "|"

const longestRun = 16 << 10

// Cut splits off the first part.
func (s Shape) Cut() (first Part, rest Shape) {
	if s[0] != '{' {
		end := strings.IndexAny(string(s), "{"+secretMark)
		if end < 0 {
			end = len(s)
		}
		end = max(end, 1)
		return Part{Literal: string(s[:end])}, s[end:]
	}
	first.Class = alphabet(string(s[1:4]))
	first.Least, s = s[5:].cutNumber()
	switch first.Most = first.Least; s[0] {
	case '-':
		first.Most, s = s[1:].cutNumber()
	case '+':
		first.Most, s = longestRun, s[1:]
	}
	return first, s[1:]
}

func (s Shape) cutNumber() (number int, rest Shape) {
	for ; ascii.Digit.Has(s[0]); s = s[1:] {
		number = number*10 + int(s[0]-'0')
	}
	return number, s
}

// alphabet returns the characters of a run. Its name has three letters, by which Cut finds the numbers after it.
func alphabet(name string) ascii.Class {
	switch name {
	case "dig":
		return ascii.Digit
	case "hex":
		return ascii.LowerHex
	case "HEX":
		return ascii.Hex
	case "uid": // A UUID.
		return ascii.Hex | ascii.Hyphen
	case "low":
		return ascii.Lower | ascii.Digit
	case "upp":
		return ascii.Upper | ascii.Digit
	case "b62":
		return ascii.Alnum
	case "b64":
		return ascii.Base64
	case "url":
		return ascii.Base64URL
	case "dot":
		return ascii.Base64URL | ascii.Dot | ascii.Tilde
	case "enc": // Base64 that may be percent-encoded.
		return ascii.Base64 | ascii.Equals | ascii.Percent
	case "pad":
		return ascii.Equals
	}
	panic("unknown alphabet " + name)
}

// Anchor returns the first literal that is long enough to search for, and the most bytes that can precede it.
func (s Shape) Anchor() (anchor string, lead int) {
	for s != "" {
		var part Part
		if part, s = s.Cut(); len(part.Literal) >= keyword.MinLength {
			return part.Literal, lead
		}
		lead += part.Most + len(part.Literal)
	}
	return "", 0
}

// Match is where a shape stands in a text.
type Match struct {
	// Start and End cover the secret part. After a failure, End is how far the text was read.
	Start, End int
	// Body is the longest run, which tells a generated token from a placeholder.
	Body []byte
}

// MatchAt matches the shape at a position. The token must not run on.
func (s Shape) MatchAt(text []byte, at int) (Match, bool) {
	match := Match{Start: at, End: at}
	for s != "" {
		var part Part
		switch part, s = s.Cut(); {
		case part.Literal == secretMark:
			match.Start = match.End
		case part.Literal != "":
			if !ascii.Is(text, match.End, part.Literal) {
				return match, false
			}
			match.End += len(part.Literal)
		default:
			run := text[match.End:part.Class.SkipUpTo(text, match.End, part.Most)]
			if len(run) < part.Least {
				return match, false
			}
			if match.End += len(run); len(run) > len(match.Body) {
				match.Body = run
			}
			if s == "" && part.Class.At(text, match.End) {
				return match, false
			}
		}
	}
	// A full stop after a token ends the sentence.
	if text[match.End-1] == '.' {
		match.End--
	}
	return match, !ascii.Alnum.At(text, match.End)
}

// Fits reports whether the whole value has the shape.
func (s Shape) Fits(value []byte) bool {
	match, ok := s.MatchAt(value, 0)
	return ok && match.End == len(value)
}
