package semgrep

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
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
	rewrite          func(code string) (string, error)
	// A rule has formulas, or else taints. unifies says that a source and a sink must agree on their metavariables.
	formulas map[syntax.Language]*formula
	taints   map[syntax.Language]*taint
	unifies  bool
}

// inLanguage picks what a rule has for a language. As in Semgrep, a rule for JavaScript covers TypeScript,
// and one for C covers headers.
func inLanguage[T any](all map[syntax.Language]*T, language syntax.Language) *T {
	if language.Family() == syntax.JavaScript && language != syntax.JavaScript {
		return cmp.Or(all[syntax.TypeScript], all[syntax.TSX], all[syntax.JavaScript], all[anyText])
	}
	return cmp.Or(all[language], all[language.Family()], all[anyText])
}

func (r *Rule) taintFor(language syntax.Language) *taint { return inLanguage(r.taints, language) }

func (r *Rule) formulaFor(file *source.File) *formula {
	name := strings.ToLower(path.Base(file.Path))
	switch extension := path.Ext(name); {
	case extension == ".yml", extension == ".yaml":
		return inLanguage(r.formulas, yamlText)
	case extension == ".json":
		return inLanguage(r.formulas, jsonText)
	case extension == ".tf", extension == ".hcl":
		return inLanguage(r.formulas, hclText)
	case file.Language == "" && slices.Contains(strings.Split(name, "."), "dockerfile"), name == "containerfile":
		return inLanguage(r.formulas, dockerText)
	}
	return inLanguage(r.formulas, file.Language)
}

// ForEngine returns one of the set's rules as one of the custom pack.
func (set *Set) ForEngine(r *Rule) *rule.Rule {
	made := &rule.Rule{
		ID: "custom/" + r.ID, Severity: r.severity, CWE: r.cwe, AllowedBy: []string{"nosemgrep", r.ID},
		Doc: rule.Doc{Summary: r.message, Explanation: "A team rule, defined at `" + r.Origin + "`."},
		Paths: func(path string) bool {
			return (set.Skips == nil || !set.Skips(path)) && (r.include == nil || glob.Any(r.include, path)) &&
				!glob.Any(r.exclude, path)
		},
	}
	isNoCode := func(language syntax.Language) bool { return language.Family() == "" }
	if !slices.ContainsFunc(slices.Collect(maps.Keys(r.formulas)), isNoCode) {
		made.Languages = slices.DeleteFunc(syntax.Families(), func(language syntax.Language) bool {
			return inLanguage(r.formulas, language) == nil && r.taintFor(language) == nil
		})
	}
	if len(r.taints) > 0 {
		made.CheckChange = func(pass *rule.ChangePass) error {
			set.follow(r, pass)
			return nil
		}
		return made
	}
	made.Triggers = (&formula{either: slices.Collect(maps.Values(r.formulas))}).triggers()
	made.Check = func(pass *rule.Pass) error {
		findings, err := r.Find(pass.Context, pass.File)
		for _, finding := range findings {
			pass.Report(finding)
		}
		return err
	}
	return made
}

// Find returns the rule's findings in a file taken alone, whatever its folder.
func (r *Rule) Find(ctx context.Context, file *source.File) (findings []rule.Finding, err error) {
	f := r.formulaFor(file)
	if r.taintFor(file.Language) != nil {
		return r.followAlone(ctx, file)
	} else if f == nil {
		return nil, nil
	}
	s, seen := newSearch(ctx, file), map[ast.Span]bool{}
	for _, match := range s.find(f) {
		if !seen[match.Span] {
			seen[match.Span], findings = true, append(findings, r.finding(file, match.Match, true))
		}
	}
	return findings, s.Err
}

// finding turns a match into a finding. If the match is in another file, the caller must set the place.
func (r *Rule) finding(file *source.File, match pattern.Match, isInFile bool) rule.Finding {
	finding := rule.Finding{
		Message: filled(r.message, match.Bindings, quote), Help: "this is a rule of the team's, defined at " + r.Origin,
	}
	if !isInFile {
		return finding
	}
	finding.Span = source.Span(match.Span)
	code := file.String()[match.Start:match.End]
	// Only the first line names the finding, so that an edit within a matched function does not make it new.
	finding.Key, _, _ = strings.Cut(code[:min(len(code), longestQuote)], "\n")
	fixed := code
	if r.fix != nil {
		line := file.Source(file.Line(file.LineOf(match.Start)))
		indented := strings.ReplaceAll(*r.fix, "\n", "\n"+line[:len(line)-len(strings.TrimLeft(line, " \t"))])
		fixed = filled(indented, match.Bindings, func(code string) string { return code })
	} else if r.rewrite != nil {
		if rewritten, err := r.rewrite(code); err == nil {
			fixed = rewritten
		}
	}
	if fixed != code {
		finding.Fix = &rule.Fix{Edits: []rule.Edit{{Span: finding.Span, Text: fixed}}}
	}
	return finding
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
