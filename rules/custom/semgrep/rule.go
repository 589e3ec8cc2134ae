package semgrep

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// Rule is a compiled rule. It is safe for concurrent use.
type Rule struct {
	ID string
	// Origin is its file and line.
	Origin string

	message          string
	severity         report.Severity
	cwe              int
	fix              *string
	include, exclude []string
	formulas         map[syntax.Language]*formula
}

// formulaFor returns the formula for a file's language, or nil. As in Semgrep, a rule for
// JavaScript covers TypeScript, and one for C covers headers.
func (r *Rule) formulaFor(language syntax.Language) *formula {
	if language.Family() == syntax.JavaScript && language != syntax.JavaScript {
		return cmp.Or(r.formulas[syntax.TypeScript], r.formulas[syntax.TSX], r.formulas[syntax.JavaScript], r.formulas[""])
	}
	return cmp.Or(r.formulas[language], r.formulas[language.Family()], r.formulas[""])
}

// Covers reports whether the rule is for files of a language.
func (r *Rule) Covers(language syntax.Language) bool { return r.formulaFor(language) != nil }

// ForEngine returns the rule as one of the custom pack. It skips the paths for which skips is true.
func (r *Rule) ForEngine(skips func(path string) bool) *rule.Rule {
	made := &rule.Rule{
		ID: "custom/" + r.ID, Severity: r.severity, CWE: r.cwe, AllowedBy: []string{"nosemgrep", r.ID},
		Doc: rule.Doc{Summary: r.message, Explanation: "A team rule, defined at `" + r.Origin + "`."},
		Paths: func(path string) bool {
			return !skips(path) && (r.include == nil || glob.Any(r.include, path)) && !glob.Any(r.exclude, path)
		},
		Check: func(pass *rule.Pass) error {
			findings, err := r.Find(pass.Context, pass.File)
			for _, finding := range findings {
				pass.Report(finding)
			}
			return err
		},
	}
	if !r.Covers("") {
		made.Languages = slices.DeleteFunc(syntax.Families(), func(language syntax.Language) bool { return !r.Covers(language) })
	}
	made.Triggers = (&formula{either: slices.Collect(maps.Values(r.formulas))}).triggers()
	return made
}

// Find returns the rule's matches in a file of a language that it covers, whatever the file's path.
func (r *Rule) Find(ctx context.Context, file *source.File) (findings []rule.Finding, err error) {
	s := search{Budget: pattern.Budget{Context: ctx}, file: file}
	seen := map[source.Span]bool{}
	for _, match := range s.find(r.formulaFor(file.Language)) {
		span := source.Span(match.Span)
		if seen[span] {
			continue
		}
		seen[span] = true
		// Only the first line names the finding, so that an edit within a matched function does not make it new.
		firstLine, _, _ := strings.Cut(string(file.Text[span.Start:min(span.End, span.Start+longestQuote)]), "\n")
		finding := rule.Finding{Span: span, Key: firstLine, Message: filled(r.message, match.Bindings, quote), Help: "this is a rule of the team's, defined at " + r.Origin}
		if r.fix != nil {
			line := file.Source(file.Line(file.LineOf(span.Start)))
			indented := strings.ReplaceAll(*r.fix, "\n", "\n"+line[:len(line)-len(strings.TrimLeft(line, " \t"))])
			text := filled(indented, match.Bindings, func(code string) string { return code })
			finding.Fix = &rule.Fix{Edits: []rule.Edit{{Span: span, Text: text}}}
		}
		findings = append(findings, finding)
	}
	return findings, s.Err
}

const longestQuote = 200

func quote(code string) string {
	if len(code) > longestQuote {
		code = strings.ToValidUTF8(code[:longestQuote], "") + "…"
	}
	return strings.Join(strings.Fields(code), " ")
}

// filled replaces the metavariables in a message or a fix. One that is not bound stays as it is.
func filled(template string, bindings *pattern.Binding, show func(string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(template, "$")
		if out.WriteString(before); !found {
			return out.String()
		}
		template = strings.TrimLeft(strings.TrimPrefix(rest, "..."), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
		name := "$" + rest[:len(rest)-len(template)]
		if bound := bindings.Lookup(name); bound != nil {
			name = show(bound.Text)
		}
		out.WriteString(name)
	}
}
