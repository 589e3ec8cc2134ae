// Package allowlist applies `secrets.allow`: what a team says is no secret.
package allowlist

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

// lineReach bounds how much of a very long line is matched, on each side of the secret.
const lineReach = 1024

// List is a set of allowances, any of which is enough.
type List []entry

type entry struct {
	secretconfig.Allowance
	paths, values, lines []*regexp.Regexp
}

// New checks and prepares the allowances.
func New(allowances []secretconfig.Allowance) (List, error) {
	var list List
	for i, allowance := range allowances {
		e, err := compile(allowance)
		if err != nil {
			return nil, fmt.Errorf("secrets.allow, entry %d: %w", i+1, err)
		}
		list = append(list, e)
	}
	return list, nil
}

// Check says what is wrong with an allowance, if anything is.
func Check(allowance secretconfig.Allowance) error {
	_, err := compile(allowance)
	return err
}

func compile(a secretconfig.Allowance) (entry, error) {
	var problems []error
	compileAll := func(patterns []string) (compiled []*regexp.Regexp) {
		for _, pattern := range patterns {
			expression, err := regexp.Compile(pattern)
			compiled, problems = append(compiled, expression), append(problems, err)
		}
		return compiled
	}
	e := entry{a, compileAll(a.PathPatterns), compileAll(a.Values), compileAll(a.Lines)}
	if len(a.Paths)+len(a.PathPatterns)+len(a.Values)+len(a.Lines)+len(a.Words) == 0 {
		problems = append(
			problems, errors.New("it would allow everything; give paths, path-patterns, values, words or lines"))
	}
	if slices.Contains(slices.Concat(a.PathPatterns, a.Values, a.Lines, a.Words), "") {
		problems = append(problems, errors.New("an empty pattern or word would allow everything"))
	}
	for _, pattern := range a.Paths {
		if !glob.Valid(pattern) {
			problems = append(problems, fmt.Errorf("%q is not a path pattern", pattern))
		}
	}
	return e, errors.Join(problems...)
}

// Around returns a detector whose allowed secrets are still masked, but no longer reported.
func (l List) Around(detect rule.Detector) rule.Detector {
	if len(l) == 0 {
		return detect
	}
	return func(path string, text []byte) []rule.Secret {
		secrets := detect(path, text)
		for i, secret := range secrets {
			if !secret.Plain && slices.ContainsFunc(l, func(e entry) bool { return e.allows(path, text, secret) }) {
				secrets[i] = rule.Secret{Span: secret.Span}
			}
		}
		return secrets
	}
}

func (e *entry) allows(path string, text []byte, secret rule.Secret) bool {
	value := text[secret.Start:secret.End]
	isInValue := func(word string) bool { return bytes.Contains(bytes.ToLower(value), []byte(strings.ToLower(word))) }
	return (len(e.Rules) == 0 || slices.Contains(e.Rules, secret.Rule) ||
		slices.Contains(e.Rules, report.PackOf(secret.Rule))) &&
		(len(e.Paths) == 0 || glob.Any(e.Paths, path)) &&
		(len(e.Words) == 0 || slices.ContainsFunc(e.Words, isInValue)) &&
		met(e.paths, []byte(path)) && met(e.values, value) && met(e.lines, lineOf(text, secret.Span))
}

// met reports whether a condition is absent or one of its patterns matches.
func met(patterns []*regexp.Regexp, text []byte) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns,
		func(pattern *regexp.Regexp) bool { return pattern.Match(text) })
}

func lineOf(text []byte, span source.Span) []byte {
	start := max(0, span.Start-lineReach)
	start += bytes.LastIndexByte(text[start:span.Start], '\n') + 1
	rest, _, _ := bytes.Cut(text[span.End:min(len(text), span.End+lineReach)], []byte("\n"))
	return text[start : span.End+len(rest)]
}
