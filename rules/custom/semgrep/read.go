// Package semgrep reads rules in Semgrep's format and runs them. A rule that uses anything
// outside the supported part is refused, with its name and line, and never applied in part.
package semgrep

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/data/yamlfile"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Read compiles the rules of one file. The error lists each rule that is refused.
func Read(ctx context.Context, name string, text []byte) ([]*Rule, error) {
	root, err := yamlfile.Parse(name, text)
	if root == nil {
		return nil, err
	}
	file := reader{file: name, anchors: map[string]ast.Node{}}
	ast.Walk(&file, root)
	var items []entry
	for _, top := range file.entries(entry{"the file", 1, root}) {
		if top.key != "rules" {
			file.refuse(top.line, "unknown key %q; a rule file holds only \"rules\"", top.key)
		}
		items = file.items(top)
	}
	if file.err != nil {
		return nil, file.err
	}
	rules, problems := make([]*Rule, len(items)), make([]error, len(items))
	iter.ForEachIdx(items, func(i int, item *entry) {
		r := file
		one := r.read(ctx, *item)
		if problems[i] = r.err; r.err == nil {
			rules[i] = one
		}
	})
	return slices.DeleteFunc(rules, func(one *Rule) bool { return one == nil }), errors.Join(problems...)
}

func (r *reader) read(ctx context.Context, item entry) *Rule {
	one := &Rule{Origin: r.file + ":" + strconv.Itoa(item.line), formulas: map[syntax.Language]*formula{}}
	entries := r.entries(item)
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.key == "id" }); at >= 0 {
		one.ID = r.text(entries[at])
	}
	if r.rule = one.ID; one.ID == "" || strings.ContainsAny(one.ID, " \t\n,/") {
		r.refuse(item.line, "a rule needs an \"id\" without spaces, commas or slashes")
	}
	var operators []entry
	var languages []syntax.Language
	for _, e := range entries {
		switch e.key {
		case "id", "min-version", "max-version":
		case "message":
			one.message = strings.Join(strings.Fields(r.text(e)), " ")
		case "severity":
			one.severity = r.severity(e)
		case "languages":
			languages = r.languages(e)
		case "fix":
			fix := strings.TrimSuffix(r.text(e), "\n")
			one.fix = &fix
		case "paths":
			r.paths(e, one)
		case "metadata":
			one.cwe = r.cwe(e)
		case "mode":
			if mode := r.text(e); mode != "search" {
				r.refuse(e.line, "\"mode: %s\" is not supported; sources and sinks go under \"taint\" in .vetdiff.yml", mode)
			}
		default:
			operators = append(operators, e)
		}
	}
	for _, operator := range operators {
		for _, language := range languages {
			one.formulas[language] = formulaReader{r, ctx, language}.positive(operator)
		}
	}
	switch {
	case one.message == "" || one.severity == 0 || len(languages) == 0:
		r.refuse(item.line, "a rule needs \"message\", \"severity\" and \"languages\"")
	case len(operators) != 1:
		r.refuse(item.line, "a rule needs just one of \"pattern\", \"patterns\", \"pattern-either\" and \"pattern-regex\"")
	}
	return one
}

func (r *reader) severity(e entry) report.Severity {
	switch name := r.text(e); strings.ToUpper(name) {
	case "ERROR", "CRITICAL", "HIGH":
		return report.Error
	case "WARNING", "MEDIUM":
		return report.Warning
	case "INFO", "LOW":
		return report.Note
	default:
		r.refuse(e.line, "the severity %q is not one of ERROR, WARNING, INFO", name)
		return 0
	}
}

// languages reads the languages that patterns are parsed in. The empty one stands for any text.
func (r *reader) languages(e entry) (languages []syntax.Language) {
	for _, name := range r.texts(e) {
		language := syntax.Language(strings.ToLower(name))
		switch language {
		case "regex", "generic", "none":
			language = ""
		case "python2", "python3":
			language = syntax.Python
		case "golang":
			language = syntax.Go
		case "c#":
			language = syntax.CSharp
		default:
			if language.Family() == "" {
				language = syntax.Detect("file."+name, nil)
			}
			if language == "" || language == syntax.Shell || language.IsDocument() {
				r.refuse(e.line, "the language %q is not supported", name)
			}
		}
		if language == syntax.Vue || language == syntax.Svelte {
			language = syntax.TypeScript
		}
		languages = append(languages, language)
	}
	return languages
}

func (r *reader) paths(holder entry, one *Rule) {
	for _, e := range r.entries(holder) {
		patterns := r.texts(e)
		for _, pattern := range patterns {
			if !glob.Valid(pattern) {
				r.refuse(e.line, "%q is not a path pattern", pattern)
			}
		}
		switch e.key {
		case "include":
			one.include = patterns
		case "exclude":
			one.exclude = patterns
		default:
			r.refuse(e.line, "unknown key %q under \"paths\" (valid: include, exclude)", e.key)
		}
	}
}

// cwe reads the first number under "cwe". The rest of the metadata is free in form, and unused.
func (r *reader) cwe(metadata entry) int {
	lenient := *r
	for _, e := range lenient.entries(metadata) {
		if e.key == "cwe" {
			written, _, _ := strings.Cut(strings.TrimPrefix(append(lenient.texts(e), "")[0], "CWE-"), ":")
			number, _ := strconv.Atoi(strings.TrimSpace(written))
			return number
		}
	}
	return 0
}
