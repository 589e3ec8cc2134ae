package semgrep

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// condition tests what a match has bound. It returns each way in which it holds, with any further bindings.
type condition func(*search, *pattern.Binding) []*pattern.Binding

func holds(b *pattern.Binding, does bool) []*pattern.Binding {
	if !does {
		return nil
	}
	return []*pattern.Binding{b}
}

// options reads an operator's keys. The first must be there, and no others than these may.
func (r *reader) options(operator entry, keys ...string) map[string]entry {
	found := map[string]entry{}
	for _, option := range r.entries(operator) {
		if found[option.key] = option; !slices.Contains(keys, option.key) {
			r.refuse(option.line, "%q is not supported in %q", option.key, operator.key)
		}
	}
	if found[keys[0]].value == nil {
		r.refuse(operator.line, "%q needs %q", operator.key, keys[0])
	}
	return found
}

func (r *reader) flag(option entry) bool {
	return option.value != nil && strings.EqualFold(r.text(option), "true")
}

// onVariable makes a condition that fails where its metavariable is not bound.
func (r *reader) onVariable(
	operator entry, options map[string]entry, test func(s *search, all, own *pattern.Binding) []*pattern.Binding,
) condition {
	if options["metavariable"].value == nil {
		r.refuse(operator.line, "%q needs \"metavariable\"", operator.key)
	}
	name := r.text(options["metavariable"])
	return func(s *search, b *pattern.Binding) []*pattern.Binding {
		if own := b.Lookup(name); own != nil {
			return test(s, b, own)
		}
		return nil
	}
}

func (r formulaReader) regexCondition(operator entry) condition {
	options := r.options(operator, "regex", "metavariable", "constant-propagation")
	expression, propagates := r.regex(options["regex"], `\A`), r.flag(options["constant-propagation"])
	return r.onVariable(operator, options, func(s *search, all, own *pattern.Binding) []*pattern.Binding {
		text := own.Text
		if propagates {
			text, _ = s.target().Constant(own, s.Budget)
		}
		matches, err := expression.Find(text, 1)
		if s.fail(err); len(matches) == 0 {
			return nil
		}
		return holds(withGroups(all, expression, matches[0], text, own.Span), true)
	})
}

func (r formulaReader) typeCondition(operator entry) condition {
	options := r.options(operator, "metavariable", "type", "types")
	listed := options["type"]
	if listed.value == nil {
		listed = options["types"]
	}
	types := r.texts(listed)
	return r.onVariable(operator, options, func(s *search, all, own *pattern.Binding) []*pattern.Binding {
		return holds(all, slices.ContainsFunc(types, func(want string) bool {
			return s.target().HasType(own, want, s.Budget)
		}))
	})
}

// patternCondition searches what a metavariable stands for: as part of its file, or else as text in another language.
func (r formulaReader) patternCondition(operator entry) condition {
	options := r.options(operator, "metavariable", "language", "pattern", "patterns", "pattern-either", "pattern-regex")
	inner, isOwnText := r, r.language == anyText || r.language == regexText || options["language"].value != nil
	if options["language"].value != nil {
		inner.language = r.languageNamed(r.text(options["language"]), options["language"].line)
	}
	inner.isScoped = true
	var formulas []*formula
	for key, option := range options {
		if strings.HasPrefix(key, "pattern") {
			formulas = append(formulas, inner.positive(option))
		}
	}
	if len(formulas) != 1 {
		r.refuse(operator.line, "%q needs just one pattern", operator.key)
	}
	return r.onVariable(operator, options, func(s *search, all, own *pattern.Binding) (ways []*pattern.Binding) {
		part, text := &search{Budget: s.Budget, file: s.file, within: own}, ""
		if isOwnText {
			text, _ = s.target().Constant(own, s.Budget)
			part.file, part.within = &source.File{Path: "part." + string(inner.language), Text: []byte(text)}, nil
			if inner.language.Family() != "" {
				part.file.Language = inner.language
			}
		}
		for _, match := range part.find(formulas[0]) {
			if isOwnText {
				match.Bindings = match.Bindings.Moved(func(span ast.Span) ast.Span {
					return placed(span.Start, span.End, text, own.Span)
				})
			}
			merged, agree := all.Merged(match.Bindings)
			if agree && !slices.Contains(ways, merged) {
				ways = append(ways, merged)
			}
		}
		return ways
	})
}
