package semgrep

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// formula is a rule's patterns with the operators that combine them. One of its first four fields is set.
type formula struct {
	code   *pattern.Pattern
	regex  *regexp.Regexp
	either []*formula
	// all must hold together, and none must not.
	all, none []*formula

	// inside marks a formula that only says where the others must, or must not, lie.
	inside bool
	// words are what a regular expression needs.
	words []string
	tests []variableTest
	focus []string
}

// variableTest is a metavariable-regex.
type variableTest struct {
	name  string
	regex *regexp.Regexp
}

// search is one rule's work in one file.
type search struct {
	pattern.Budget
	file *source.File
}

type (
	targetKey struct{}
	wordKey   string
)

func (s *search) has(word string) bool {
	return source.Remember(&s.file.Memo, wordKey(word), func() bool { return bytes.Contains(s.file.Text, []byte(word)) })
}

// isPossible tells from the file's words alone whether the formula can match.
func (s *search) isPossible(f *formula) bool {
	lacks := func(word string) bool { return !s.has(word) }
	if f.either != nil {
		return slices.ContainsFunc(f.either, s.isPossible)
	}
	return !slices.ContainsFunc(f.words, lacks) && !slices.ContainsFunc(f.all, func(each *formula) bool { return !s.isPossible(each) })
}

// triggers returns words of which a file must have one, or nil if there are none.
func (f *formula) triggers() (best []string) {
	shortest := func(words []string) int {
		return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
	}
	for _, choice := range f.either {
		words := choice.triggers()
		if words == nil {
			return nil
		}
		best = append(best, words...)
	}
	var options [][]string
	for _, word := range f.words {
		options = append(options, []string{word})
	}
	for _, each := range f.all {
		options = append(options, each.triggers())
	}
	for _, words := range options {
		if words != nil && (best == nil || shortest(words) > shortest(best)) {
			best = words
		}
	}
	return best
}

// found is a match, which may be only a place for others to lie in.
type found struct {
	pattern.Match
	inside bool
}

func (s *search) find(f *formula) (all []found) {
	switch {
	case !s.isPossible(f) || s.Err != nil:
	case f.code != nil:
		code, err := s.file.Syntax(s.Context)
		if err != nil {
			s.Err = err
			return nil
		}
		target := source.Remember(&s.file.Memo, targetKey{}, func() *pattern.Target { return pattern.NewTarget(code) })
		for _, match := range f.code.Find(target, &s.Budget) {
			all = append(all, found{Match: match})
		}
	case f.regex != nil:
		all = s.findText(f.regex)
	case f.either != nil:
		for _, choice := range f.either {
			all = append(all, s.find(choice)...)
		}
	default:
		all = s.findAll(f)
	}
	for i := range all {
		all[i].inside = all[i].inside || f.inside
	}
	return all
}

// matchesOf asks for ever more matches. A search cannot be interrupted, and each match may read the whole file.
func (s *search) matchesOf(regex *regexp.Regexp) [][]int {
	const mostMatches, longestSearch = 65_536, 2 * time.Second
	for wanted := 16; wanted <= mostMatches && s.Err == nil; wanted *= 4 {
		start := time.Now()
		matches := regex.FindAllSubmatchIndex(s.file.Text, wanted)
		if len(matches) < wanted {
			return matches
		}
		if s.Err = s.Context.Err(); time.Since(start) > longestSearch {
			s.Err = fmt.Errorf("the regular expression takes longer than the limit of %v", longestSearch)
		}
	}
	s.Err = cmp.Or(s.Err, fmt.Errorf("the regular expression has more matches than the limit of %d", mostMatches))
	return nil
}

func (s *search) findText(regex *regexp.Regexp) (all []found) {
	for _, groups := range s.matchesOf(regex) {
		match := pattern.Match{Span: ast.Span{Start: groups[0], End: groups[1]}}
		for i, name := range regex.SubexpNames() {
			if span := (ast.Span{Start: groups[2*i], End: groups[2*i+1]}); i > 0 && span.Start >= 0 {
				if name == "" {
					name = strconv.Itoa(i)
				}
				match.Bindings = match.Bindings.With("$"+name, s.file.Source(source.Span(span)), span)
			}
		}
		all = append(all, found{Match: match})
	}
	return all
}

func (s *search) findAll(f *formula) []found {
	kept := s.find(f.all[0])
	for _, each := range f.all[1:] {
		if len(kept) > 0 {
			kept = s.intersect(kept, s.find(each))
		}
	}
	for _, test := range f.tests {
		kept = slices.DeleteFunc(kept, func(one found) bool {
			bound := one.Bindings.Lookup(test.name)
			return bound == nil || !test.regex.MatchString(bound.Text)
		})
	}
	for _, each := range f.none {
		if len(kept) == 0 {
			break
		}
		unwanted := s.find(each)
		kept = slices.DeleteFunc(kept, func(one found) bool {
			return slices.ContainsFunc(unwanted, func(other found) bool { return s.Spend() && rulesOut(each, other, one) })
		})
	}
	for _, name := range f.focus {
		// The focus narrows a match. It never moves or widens one.
		kept = slices.DeleteFunc(kept, func(one found) bool {
			bound := one.Bindings.Lookup(name)
			return bound == nil || !one.Contains(bound.Span) && !bound.Span.Contains(one.Span)
		})
		for i, one := range kept {
			if span := one.Bindings.Lookup(name).Span; one.Contains(span) {
				kept[i].Span = span
			}
		}
	}
	return kept
}

// rulesOut reports whether a match of a negated formula removes another match.
func rulesOut(negated *formula, unwanted, one found) bool {
	switch {
	case negated.regex != nil && !negated.inside:
		return unwanted.Contains(one.Span) || one.Contains(unwanted.Span)
	case !unwanted.Contains(one.Span), !unwanted.inside && unwanted.Span != one.Span:
		return false
	}
	_, agree := one.Bindings.Merged(unwanted.Bindings)
	return agree
}

// intersect keeps each match that lies within one of the other side, with the bindings of both.
func (s *search) intersect(left, right []found) (both []found) {
	for _, a := range left {
		for _, b := range right {
			if !s.Spend() {
				return nil
			}
			inner, outer := a, b
			if !outer.Contains(inner.Span) || inner.inside && !outer.inside {
				inner, outer = b, a
			}
			if !outer.Contains(inner.Span) || inner.inside && !outer.inside {
				continue
			}
			if merged, agree := inner.Bindings.Merged(outer.Bindings); agree {
				inner.Bindings = merged
				both = append(both, inner)
			}
		}
	}
	return both
}
