package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// occurrence is a word of a text, with what stands around it. Blanks next to the word are left out.
type occurrence struct{ before, word, after string }

func occurrenceAt(text string, at int) occurrence {
	end := at
	for end < len(text) && source.IsNamePart(text[end]) {
		end++
	}
	return occurrence{
		strings.TrimRight(text[max(0, at-nearby):at], " \t"), text[at:end],
		strings.TrimLeft(text[end:min(len(text), end+nearby)], " \t\r"),
	}
}

func (o occurrence) isFollowedBy(characters string) bool {
	return strings.IndexAny(strings.TrimLeft(o.after, " \t\r\n"), characters) == 0
}

// isDecorator reports whether the word ends a dotted name that follows an @, or stands in an attribute's brackets.
func (o occurrence) isDecorator() bool {
	start := strings.TrimRightFunc(o.before, func(r rune) bool {
		return r == '.' || r == ':' || source.IsNamePart(byte(r))
	})
	line := strings.TrimSpace(o.before[strings.LastIndexByte(o.before, '\n')+1:])
	return strings.HasSuffix(start, "@") || strings.HasSuffix(start, "[") || strings.HasPrefix(line, "[")
}

// owner returns the name of which the word is a member, in lower case.
func (o occurrence) owner() string {
	before := strings.TrimRight(o.before, ".:?->")
	start := strings.LastIndexFunc(before, func(r rune) bool { return !source.IsNamePart(byte(r)) })
	return strings.ToLower(before[start+1:])
}

// fitting returns the test of whether a word of a text is written as the last name of a pattern must be.
// Most words of the rows are common ones, which also stand in comments, in sentences and in other roles.
func fitting(family syntax.Language, row *Row, pattern string, own [][]string) func(text string, at int) bool {
	spellings, plays := own[len(own)-1], roleOf(family, row, pattern, own)
	return func(text string, at int) bool {
		o := occurrenceAt(text, at)
		return (family == syntax.PHP || slices.Contains(spellings, o.word)) && (plays == nil || plays(o))
	}
}

// roleOf returns the test of whether a word plays the part that a pattern gives it, or nil if any part will do.
func roleOf(family syntax.Language, row *Row, pattern string, own [][]string) func(occurrence) bool {
	names := segments(pattern)
	isCall := row.Effect == Sink || row.Effect == Setting || strings.HasSuffix(pattern, ")") && row.Effect == Source
	switch kind := names[0]; {
	case kind == "#annotated", kind == "#handler":
		return occurrence.isDecorator
	case kind == "#directive":
		return func(o occurrence) bool { return strings.HasSuffix(o.before, "use") }
	case family == syntax.Ruby, family == syntax.Shell:
		return nil // a call needs no brackets
	case family == syntax.PHP && len(names) == 1 && strings.Contains(kind, "$"):
		// A variable has a sign before it, which a word of a sentence lacks.
		return func(o occurrence) bool { return strings.HasSuffix(o.before, "$") }
	case family == syntax.PHP && len(names) == 1 && strings.HasSuffix(kind, "()") && kind[0] >= 'a' && kind[0] <= 'z':
		return func(o occurrence) bool { return o.isFollowedBy("(") }
	case kind == "#method":
		return func(o occurrence) bool {
			return o.isFollowedBy("=:") || o.isFollowedBy("(") && !strings.HasSuffix(o.before, ".")
		}
	case kind == "#callback":
		return func(o occurrence) bool { return o.isFollowedBy("(<") }
	case strings.HasSuffix(pattern, "="):
		return func(o occurrence) bool { return o.isFollowedBy(`=:]"'`) }
	case row.Effect == Source && len(own) == 2 && (family == syntax.PHP || family == syntax.JavaScript && !isCall) &&
		len(names) == 2 && !strings.ContainsAny(kind, "(/"):
		// It is a member of a global, which no import can part from its owner.
		return func(o occurrence) bool {
			return o.isFollowedBy(`"'`) || slices.ContainsFunc(own[0], func(name string) bool {
				return strings.EqualFold(name, o.owner())
			})
		}
	case isCall && len(own) == 1 && !row.needsMarkup():
		return func(o occurrence) bool { return o.isFollowedBy("(<!") || o.isDecorator() }
	}
	return nil
}
