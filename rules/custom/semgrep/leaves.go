package semgrep

import (
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/datapattern"
	"github.com/vetdiff/vetdiff/rules/custom/generic"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/custom/regex"
)

// leaf finds the matches of one pattern.
type leaf func(*search) []pattern.Match

type (
	targetKey  struct{}
	genericKey struct{}
)

// target returns the file's code, ready to be searched, or nil if it has none.
func (s *search) target() *pattern.Target {
	if s.file.Language == "" {
		return nil
	}
	code, err := s.file.Syntax(s.Context)
	if err != nil {
		s.Err = err
		return nil
	}
	return source.Remember(&s.file.Memo, targetKey{}, func() *pattern.Target {
		return pattern.NewTarget(s.file, code)
	})
}

func codeLeaf(p *pattern.Pattern) leaf {
	return func(s *search) []pattern.Match {
		switch target := s.target(); {
		case target == nil:
			return nil
		case s.within != nil:
			return p.FindWithin(target, s.within, s.Budget)
		default:
			return p.Find(target, s.Budget)
		}
	}
}

func dataLeaf(find func(*source.File, *pattern.Budget) []pattern.Match) leaf {
	return func(s *search) (kept []pattern.Match) {
		for _, match := range find(s.file, s.Budget) {
			if s.scope().Contains(match.Span) {
				kept = append(kept, match)
			}
		}
		return kept
	}
}

// valueLeaf also matches a metavariable that stands for a key or a label, which is no value of the file.
func valueLeaf(p *datapattern.Pattern) leaf {
	return func(s *search) []pattern.Match {
		if s.within != nil && p.Is(s.within.Text) {
			return []pattern.Match{{Span: s.within.Span}}
		}
		return dataLeaf(p.Find)(s)
	}
}

func genericLeaf(p *generic.Pattern) leaf {
	return func(s *search) []pattern.Match {
		split := func() *generic.Target { return generic.NewTarget(s.file.String()) }
		return p.Find(source.Remember(&s.file.Memo, genericKey{}, split), s.Budget)
	}
}

func regexLeaf(expression *regex.Regex) leaf {
	return func(s *search) (all []pattern.Match) {
		scope := s.scope()
		text := s.file.String()[scope.Start:scope.End]
		if s.within != nil {
			text = s.within.Text
		}
		matches, err := expression.FindAll(s.Context, text)
		s.fail(err)
		for _, groups := range matches {
			span := placed(groups[0], groups[1], text, scope)
			all = append(all, pattern.Match{Span: span, Bindings: withGroups(nil, expression, groups, text, scope)})
		}
		return all
	}
}

// placed says where a piece of a text stands in the file. A text that is not written as it is has only its whole span.
func placed(start, end int, text string, whole ast.Span) ast.Span {
	if len(text) != whole.End-whole.Start {
		return whole
	}
	return ast.Span{Start: whole.Start + start, End: whole.Start + end}
}

// withGroups binds the groups of one match.
func withGroups(b *pattern.Binding, expression *regex.Regex, groups []int, text string, at ast.Span) *pattern.Binding {
	for i, name := range expression.Names {
		if start, end := groups[2*i], groups[2*i+1]; i > 0 && start >= 0 {
			b = b.With("$"+name, text[start:end], placed(start, end, text, at))
		}
	}
	return b
}
