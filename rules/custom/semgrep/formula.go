package semgrep

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// formula is a rule's patterns with the operators that combine them.
// It is a leaf, a choice, or else all of some formulas under some conditions.
type formula struct {
	leaf   leaf
	either []*formula
	// all must hold together, and none must not.
	all, none []*formula

	// inside marks a formula that only says where the others must, or must not, lie.
	inside  bool
	isRegex bool
	// words are what a leaf needs.
	words      []string
	conditions []condition
	// Each focus narrows a match to any one of its metavariables.
	focuses [][]string
}

// search is one rule's work in one file.
type search struct {
	*pattern.Budget
	file *source.File
	// within, if set, is the only code to search.
	within *pattern.Binding
}

func newSearch(ctx context.Context, file *source.File) *search {
	return &search{Budget: &pattern.Budget{Context: ctx}, file: file}
}

func (s *search) fail(err error) { s.Err = cmp.Or(s.Err, err) }

func (s *search) scope() ast.Span {
	if s.within != nil {
		return s.within.Span
	}
	return ast.Span{End: len(s.file.Text)}
}

func (s *search) lowered() string { return strings.ToLower(s.file.String()) }

type (
	wordKey  string
	lowerKey struct{}
)

func (s *search) has(word string) bool {
	return source.Remember(&s.file.Memo, wordKey(word), func() bool {
		// PHP's names may be written in any case.
		return bytes.Contains(s.file.Text, []byte(word)) || s.file.Language == syntax.PHP &&
			strings.Contains(source.Remember(&s.file.Memo, lowerKey{}, s.lowered), strings.ToLower(word))
	})
}

// isPossible tells from the file's words alone whether the formula can match.
func (s *search) isPossible(f *formula) bool {
	lacks := func(word string) bool { return !s.has(word) }
	if f.either != nil {
		return slices.ContainsFunc(f.either, s.isPossible)
	}
	return !slices.ContainsFunc(f.words, lacks) && !slices.ContainsFunc(f.all, func(each *formula) bool {
		return !s.isPossible(each)
	})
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
	case f.leaf != nil:
		for _, match := range f.leaf(s) {
			all = append(all, found{Match: match})
		}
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

func (s *search) findAll(f *formula) []found {
	// Within a metavariable, a formula may do nothing but rule out.
	kept := []found{{Match: pattern.Match{Span: s.scope()}}}
	for i, each := range f.all {
		if i == 0 {
			kept = s.find(each)
		} else if len(kept) > 0 {
			kept = s.intersect(kept, s.find(each))
		}
	}
	for _, each := range f.none {
		if len(kept) == 0 {
			break
		}
		unwanted := s.find(each)
		kept = slices.DeleteFunc(kept, func(one found) bool {
			return slices.ContainsFunc(unwanted, func(other found) bool {
				return s.Spend() && rulesOut(each, other, one)
			})
		})
	}
	for _, test := range f.conditions {
		var passed []found
		for _, one := range kept {
			for _, one.Bindings = range test(s, one.Bindings) {
				passed = append(passed, one)
			}
		}
		kept = passed
	}
	for _, names := range f.focuses {
		kept = focused(kept, names)
	}
	return kept
}

// focused narrows matches to some of their metavariables. It never moves or widens one.
func focused(all []found, names []string) (kept []found) {
	for _, one := range all {
		for _, name := range names {
			switch bound := one.Bindings.Lookup(name); {
			case bound == nil:
			case one.Contains(bound.Span):
				kept = append(kept, found{Match: pattern.Match{Span: bound.Span, Bindings: one.Bindings}})
			case bound.Span.Contains(one.Span):
				kept = append(kept, one)
			}
		}
	}
	return kept
}

// rulesOut reports whether a match of a negated formula removes another match.
func rulesOut(negated *formula, unwanted, one found) bool {
	switch {
	case negated.isRegex && !negated.inside:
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
