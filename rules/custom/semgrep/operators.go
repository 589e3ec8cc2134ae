package semgrep

import (
	"context"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/goccy/go-yaml/ast"

	language "github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// MaxOperators is how many operators one rule may have, counted for each of its languages and each use of an alias.
const MaxOperators = 2000

const operators = "pattern, patterns, pattern-either, pattern-not, pattern-inside, pattern-not-inside, " +
	"pattern-regex, pattern-not-regex, metavariable-regex, focus-metavariable"

// formulaReader reads a rule's operators for one language, which is empty for plain text.
type formulaReader struct {
	*reader
	ctx      context.Context
	language language.Language
}

// positive reads an operator that finds matches by itself.
func (r formulaReader) positive(operator entry) *formula {
	if r.operators++; r.operators > MaxOperators {
		r.refuse(operator.line, "it has more operators than the limit of %d", MaxOperators)
		return &formula{}
	}
	switch operator.key {
	case "pattern":
		return r.operand(operator)
	case "pattern-inside":
		inner := r.operand(operator)
		inner.inside = true
		return inner
	case "pattern-regex":
		regex := r.regex(operator, "(?m)")
		return &formula{regex: regex, words: wordsOf(regex)}
	case "pattern-either":
		f := &formula{either: []*formula{}}
		for _, choice := range r.operatorsIn(operator) {
			f.either = append(f.either, r.positive(choice))
		}
		return f
	case "patterns":
		return r.conjunction(operator)
	case "pattern-not", "pattern-not-inside", "pattern-not-regex", "metavariable-regex", "focus-metavariable":
		r.refuse(operator.line, "%q can stand only in a list under \"patterns\"", operator.key)
	default:
		r.refuse(operator.line, "%q is not supported (the operators are: %s)", operator.key, operators)
	}
	return &formula{}
}

// operand reads a pattern, or the one operator that stands in its place.
func (r formulaReader) operand(operator entry) *formula {
	if _, isMapping := r.resolve(operator.value).(*ast.MappingNode); isMapping {
		return r.positive(r.single(operator))
	}
	if r.language == "" {
		r.refuse(operator.line, "%q needs a programming language; for other text, only \"pattern-regex\" is supported", operator.key)
		return &formula{}
	}
	code, err := pattern.Compile(r.ctx, r.language, r.text(operator))
	if err != nil {
		r.refuse(operator.line, "%v", err)
		return &formula{}
	}
	return &formula{code: code, words: code.Words}
}

func (r formulaReader) single(holder entry) entry {
	entries := r.entries(holder)
	if len(entries) != 1 {
		r.refuse(holder.line, "each entry under %q must hold one operator", holder.key)
		return entry{key: "pattern", line: holder.line}
	}
	return entries[0]
}

func (r formulaReader) operatorsIn(list entry) (all []entry) {
	for _, item := range r.items(list) {
		all = append(all, r.single(item))
	}
	if len(all) == 0 {
		r.refuse(list.line, "%q is empty", list.key)
	}
	return all
}

func (r formulaReader) conjunction(list entry) *formula {
	f := &formula{}
	for _, operator := range r.operatorsIn(list) {
		switch operator.key {
		case "pattern-not", "pattern-not-inside", "pattern-not-regex":
			operator.key = strings.Replace(operator.key, "-not", "", 1)
			f.none = append(f.none, r.positive(operator))
		case "metavariable-regex":
			f.tests = append(f.tests, r.variableTest(operator))
		case "focus-metavariable":
			if names := r.texts(operator); len(names) == 1 {
				f.focus = append(f.focus, names[0])
			} else {
				r.refuse(operator.line, "\"focus-metavariable\" supports one metavariable")
			}
		default:
			f.all = append(f.all, r.positive(operator))
		}
	}
	if len(f.all) == 0 {
		r.refuse(list.line, "\"patterns\" needs something to match: \"pattern\", \"pattern-either\", \"pattern-inside\" or \"pattern-regex\"")
	}
	return f
}

func (r formulaReader) variableTest(operator entry) (test variableTest) {
	for _, option := range r.entries(operator) {
		switch option.key {
		case "metavariable":
			test.name = r.text(option)
		case "regex":
			test.regex = r.regex(option, `(?m)\A`)
		default:
			r.refuse(option.line, "%q is not supported in \"metavariable-regex\"", option.key)
		}
	}
	if test.name == "" || test.regex == nil {
		r.refuse(operator.line, "\"metavariable-regex\" needs \"metavariable\" and \"regex\"")
	}
	return test
}

func (r formulaReader) regex(operator entry, prefix string) *regexp.Regexp {
	regex, err := regexp.Compile(prefix + "(?:" + r.text(operator) + ")")
	if err != nil {
		r.refuse(operator.line, "%v (the syntax is RE2's, which has no look-around and no back-references)", err)
	}
	return regex
}

// wordsOf returns the literal pieces that each match of a regular expression has.
func wordsOf(regex *regexp.Regexp) (words []string) {
	if regex == nil {
		return nil
	}
	parsed, err := syntax.Parse(regex.String(), syntax.Perl)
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
