// Package regex runs the regular expressions of team rules, which are written for PCRE. Most run on RE2, in linear
// time. Those with look-around or back-references run on a backtracking engine, under a time limit.
package regex

import (
	"context"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2"
)

const mostMatches, longestSearch = 65_536, 2 * time.Second

var errTooSlow = fmt.Errorf("the regular expression takes longer than the limit of %v", longestSearch)

// Regex is a compiled expression, in which ^ and $ match at line breaks. It is safe for concurrent use.
type Regex struct {
	// Names holds each group's name, or else its number.
	Names []string
	// Words are literal pieces that each match has.
	Words []string

	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// Compile reads an expression.
func Compile(expression string) (_ *Regex, err error) {
	r := &Regex{}
	if r.linear, err = regexp.Compile("(?m)" + expression); err == nil {
		r.Words = wordsOf(r.linear)
		for i, name := range r.linear.SubexpNames() {
			if name == "" {
				name = strconv.Itoa(i)
			}
			r.Names = append(r.Names, name)
		}
		return r, nil
	}
	expression, numbers := withoutNames(expression)
	if r.backtracking, err = regexp2.Compile(expression, regexp2.Multiline|regexp2.RE2); err != nil {
		return nil, err
	}
	r.backtracking.MatchTimeout, r.Names = longestSearch, r.backtracking.GetGroupNames()
	for name, number := range numbers {
		if number < len(r.Names) {
			r.Names[number] = name
		}
	}
	return r, nil
}

func wordsOf(linear *regexp.Regexp) (words []string) {
	parsed, err := syntax.Parse(linear.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	pieces := []*syntax.Regexp{parsed}
	if parsed.Op == syntax.OpConcat {
		pieces = parsed.Sub
	}
	for _, piece := range pieces {
		if piece.Op == syntax.OpLiteral && piece.Flags&syntax.FoldCase == 0 {
			words = append(words, string(piece.Rune))
		}
	}
	return words
}

// FindAll returns each match as the start and end of each group, or -1 for a group that took no part.
// It asks for ever more matches, because a search cannot be interrupted, and each match may read the whole text.
func (r *Regex) FindAll(ctx context.Context, text string) ([][]int, error) {
	for wanted := 16; wanted <= mostMatches; wanted *= 4 {
		start := time.Now()
		matches, err := r.Find(text, wanted)
		switch {
		case err != nil || len(matches) < wanted:
			return matches, err
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case time.Since(start) > longestSearch:
			return nil, errTooSlow
		}
	}
	return nil, fmt.Errorf("the regular expression has more matches than the limit of %d", mostMatches)
}

// Find returns the first few matches.
func (r *Regex) Find(text string, wanted int) (matches [][]int, _ error) {
	if r.linear != nil {
		return r.linear.FindAllStringSubmatchIndex(text, wanted), nil
	}
	// This engine counts characters.
	offsets := make([]int, 0, utf8.RuneCountInString(text)+1)
	for offset := range text {
		offsets = append(offsets, offset)
	}
	offsets = append(offsets, len(text))
	start := time.Now()
	match, err := r.backtracking.FindStringMatch(text)
	for ; match != nil && time.Since(start) < longestSearch; match, err = r.backtracking.FindNextMatch(match) {
		var groups []int
		for _, group := range match.Groups() {
			if len(group.Captures) == 0 {
				groups = append(groups, -1, -1)
			} else {
				groups = append(groups, offsets[group.Index], offsets[group.Index+group.Length])
			}
		}
		if matches = append(matches, groups); len(matches) == wanted {
			return matches, nil
		}
	}
	// The engine's own error quotes the whole text.
	if err != nil || match != nil {
		return nil, errTooSlow
	}
	return matches, nil
}

// Replace replaces the first count matches, or all if that is 0. In the replacement, \1 stands for the first group.
func (r *Regex) Replace(text, replacement string, count int) (string, error) {
	if count <= 0 {
		count = mostMatches
	}
	matches, err := r.Find(text, count)
	var out strings.Builder
	done := 0
	for _, groups := range matches {
		var pairs []string
		for i := len(r.Names) - 1; i >= 0; i-- {
			held := text[max(0, groups[2*i]):max(0, groups[2*i+1])]
			pairs = append(pairs, `\g<`+r.Names[i]+">", held, `\`+strconv.Itoa(i), held)
		}
		out.WriteString(text[done:groups[0]] + strings.NewReplacer(pairs...).Replace(replacement))
		done = groups[1]
	}
	return out.String() + text[done:], err
}
