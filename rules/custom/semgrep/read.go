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
	"github.com/vetdiff/vetdiff/rules/custom/generic"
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
	one := &Rule{
		Origin:   r.file + ":" + strconv.Itoa(item.line),
		formulas: map[syntax.Language]*formula{}, taints: map[syntax.Language]*taint{},
	}
	r.ellipsisSpan = generic.DefaultSpan
	entries := r.entries(item)
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.key == "id" }); at >= 0 {
		one.ID = r.text(entries[at])
	}
	if r.rule = one.ID; one.ID == "" || strings.ContainsAny(one.ID, " \t\n,/") {
		r.refuse(item.line, "a rule needs an \"id\" without spaces, commas or slashes")
	}
	var operators []entry
	var languages []syntax.Language
	isTaint := false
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
		case "fix-regex":
			one.rewrite = r.rewrite(e)
		case "options":
			r.ruleOptions(e, one)
		case "mode":
			if isTaint = r.text(e) == "taint"; !isTaint && r.text(e) != "search" {
				r.refuse(e.line, "\"mode: %s\" is not supported", r.text(e))
			}
		default:
			operators = append(operators, e)
		}
	}
	for _, language := range languages {
		in := formulaReader{reader: r, ctx: ctx, language: language}
		if isTaint {
			if one.taints[language] = in.taint(operators, item.line); language.Family() == "" {
				r.refuse(item.line, "\"mode: taint\" needs a programming language")
			}
			continue
		}
		if language == regexText {
			language = anyText
		}
		for _, operator := range operators {
			one.formulas[language] = in.positive(operator)
		}
	}
	switch {
	case one.message == "" || one.severity == 0 || len(languages) == 0:
		r.refuse(item.line, "a rule needs \"message\", \"severity\" and \"languages\"")
	case len(operators) != 1 && !isTaint:
		r.refuse(item.line,
			"a rule needs just one of \"pattern\", \"patterns\", \"pattern-either\" and \"pattern-regex\"")
	}
	return one
}

// rewrite reads a fix-regex.
func (r *reader) rewrite(e entry) func(code string) (string, error) {
	options, count := r.options(e, "regex", "replacement", "count"), 0
	expression, replacement := r.regex(options["regex"], ""), r.text(options["replacement"])
	if options["count"].value != nil {
		count = r.number(options["count"])
	}
	return func(code string) (string, error) { return expression.Replace(code, replacement, count) }
}

func (r *reader) ruleOptions(holder entry, one *Rule) {
	for _, e := range r.entries(holder) {
		switch e.key {
		case "symbolic_propagation":
			r.matching.Symbolic = r.flag(e)
		case "constant_propagation":
			r.matching.NoConstants = !r.flag(e)
		case "generic_ellipsis_max_span":
			r.ellipsisSpan = r.number(e)
		case "taint_unify_mvars":
			one.unifies, r.unifies = r.flag(e), r.flag(e)
		case "interfile", "taint_assume_safe_booleans", "taint_assume_safe_numbers":
			// The solver always works so.
		default:
			r.refuse(e.line, "the option %q is not supported", e.key)
		}
	}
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

// These stand beside the languages that are parsed as code.
const (
	anyText, regexText                      syntax.Language = "text", "regex"
	yamlText, jsonText, hclText, dockerText syntax.Language = "yaml", "json", "hcl", "dockerfile"
)

// languages reads those that patterns are parsed in. vetdiff reviews no code in a language that it cannot parse,
// so a rule may name one beside others.
func (r *reader) languages(e entry) (languages []syntax.Language) {
	names := r.texts(e)
	for _, name := range names {
		if len(names) == 1 || !slices.Contains(unparsed, strings.ToLower(name)) {
			languages = append(languages, r.languageNamed(name, e.line))
		}
	}
	return languages
}

// unparsed are languages of Semgrep's that vetdiff does not know.
var unparsed = []string{"scala", "swift", "apex", "elixir", "lua", "ocaml", "solidity", "dart", "clojure", "julia", "r"}

func (r *reader) languageNamed(name string, line int) syntax.Language {
	language := syntax.Language(strings.ToLower(name))
	switch language {
	case "regex", "none":
		return regexText
	case "generic":
		return anyText
	case yamlText, jsonText, hclText, dockerText:
		return language
	case "terraform", "tf":
		return hclText
	case "docker":
		return dockerText
	case "python2", "python3":
		return syntax.Python
	case "golang":
		return syntax.Go
	case "c#":
		return syntax.CSharp
	}
	if language.Family() == "" {
		language = syntax.Detect("file."+name, nil)
	}
	if language == "" || language == syntax.Shell || language.IsDocument() {
		r.refuse(line, "the language %q is not supported", name)
	}
	if language == syntax.Vue || language == syntax.Svelte {
		return syntax.TypeScript
	}
	return language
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
