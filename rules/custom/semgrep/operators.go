package semgrep

import (
	"context"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/custom/datapattern"
	"github.com/vetdiff/vetdiff/rules/custom/generic"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/custom/regex"
)

// MaxOperators is how many operators one rule may have, counted for each of its languages and each use of an alias.
const MaxOperators = 2000

const operators = "pattern, patterns, pattern-either, pattern-not, pattern-inside, pattern-not-inside, " +
	"pattern-regex, pattern-not-regex, metavariable-regex, metavariable-pattern, metavariable-comparison, " +
	"metavariable-type, focus-metavariable"

// formulaReader reads a rule's operators for one language.
type formulaReader struct {
	*reader
	ctx      context.Context
	language syntax.Language
	// isScoped says that the operators search a metavariable.
	isScoped bool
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
		if expression := r.regex(operator, ""); expression != nil {
			return &formula{leaf: regexLeaf(expression), isRegex: true, words: r.needed(expression.Words)}
		}
	case "pattern-either":
		f := &formula{either: []*formula{}}
		for _, choice := range r.operatorsIn(operator) {
			f.either = append(f.either, r.positive(choice))
		}
		return f
	case "patterns":
		return r.conjunction(operator)
	case "pattern-not", "pattern-not-inside", "pattern-not-regex", "focus-metavariable",
		"metavariable-regex", "metavariable-pattern", "metavariable-comparison", "metavariable-type":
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
	if r.language == regexText {
		return r.positive(entry{"pattern-regex", operator.line, operator.value})
	}
	f, err := r.leaf(r.text(operator))
	if err != nil {
		r.refuse(operator.line, "%v", err)
		return &formula{}
	}
	f.words = r.needed(f.words)
	return f
}

// needed returns the words that a file must hold. A metavariable's value need not be written in it.
func (r formulaReader) needed(words []string) []string {
	if r.isScoped {
		return nil
	}
	return words
}

func (r formulaReader) leaf(text string) (*formula, error) {
	switch r.language {
	case anyText:
		p, err := generic.Compile(text, r.ellipsisSpan)
		if err != nil {
			return nil, err
		}
		return &formula{leaf: genericLeaf(p), words: p.Words}, nil
	case dockerText:
		p, err := datapattern.CompileInstructions(text)
		if err != nil {
			return nil, err
		}
		return &formula{leaf: dataLeaf(p.Find)}, nil
	case yamlText, jsonText, hclText:
		p, err := datapattern.Compile(text, datapattern.Format(r.language))
		if err != nil {
			return nil, err
		}
		return &formula{leaf: valueLeaf(p), words: p.Words}, nil
	}
	p, err := pattern.Compile(r.ctx, r.language, text)
	if err != nil {
		return nil, err
	}
	p.Options = r.matching
	return &formula{leaf: codeLeaf(p), words: p.Words}, nil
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
			f.conditions = append(f.conditions, r.regexCondition(operator))
		case "metavariable-pattern":
			f.conditions = append(f.conditions, r.patternCondition(operator))
		case "metavariable-comparison":
			f.conditions = append(f.conditions, r.comparisonCondition(operator))
		case "metavariable-type":
			f.conditions = append(f.conditions, r.typeCondition(operator))
		case "focus-metavariable":
			f.focuses = append(f.focuses, r.texts(operator))
		default:
			f.all = append(f.all, r.positive(operator))
		}
	}
	if len(f.all) == 0 && !r.isScoped {
		r.refuse(list.line, "\"patterns\" needs something to match: \"pattern\", \"pattern-either\", "+
			"\"pattern-inside\" or \"pattern-regex\"")
	}
	return f
}

func (r *reader) regex(operator entry, prefix string) *regex.Regex {
	written := r.text(operator)
	if prefix != "" {
		written = prefix + "(?:" + written + ")"
	}
	expression, err := regex.Compile(written)
	if err != nil {
		r.refuse(operator.line, "%v", err)
	}
	return expression
}
