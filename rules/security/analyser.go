package security

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
	"github.com/vetdiff/vetdiff/rules/security/taint"
)

// weakness is one rule for code.
type weakness struct {
	kind catalog.Kinds
	name string
	cwe  int
	// subject is what input reaches, as in "an SQL query". For a setting it is the whole message.
	subject string
	help    string
	// others holds other linters' names for the check.
	others  string
	summary string
	why     string
}

func weaknesses() []weakness { return slices.Concat(flows(), settings()) }

// analyser runs the analysis that the rules for code share.
type analyser struct {
	tables    catalog.Tables
	languages []syntax.Language
	// teamWords are the last names of the team's own sources and sinks.
	teamWords [][]byte
}

type analysed struct {
	findings []taint.Finding
	err      error
}

// ruleFor makes a weakness's rule. It has no triggers, because analyse tests for tighter ones:
// those of the file's language, in their own letter case.
func (a *analyser) ruleFor(w weakness) *rule.Rule {
	severity := report.Warning
	if w.kind&catalog.Flows&^(catalog.Trust|catalog.Redirect) != 0 {
		severity = report.Error
	}
	return &rule.Rule{
		ID: "security/" + w.name, Severity: severity, CWE: w.cwe, Languages: a.languages, AllowedBy: allowedBy(strings.Fields(w.others)...),
		Doc: rule.Doc{Summary: w.summary, Explanation: w.why + "\n\nRemedy: " + w.help + "."},
		Check: func(pass *rule.Pass) error {
			isFirst := false
			result := source.Remember(&pass.File.Memo, analysisKey{a, pass.Tree}, func() analysed {
				isFirst = true
				return a.analyse(pass)
			})
			for _, found := range result.findings {
				if found.Kind == w.kind {
					pass.Report(w.describe(pass.Context, found, pass.File))
				}
			}
			if isFirst {
				return result.err // one failure, not one for each rule
			}
			return nil
		},
	}
}

type analysisKey struct {
	analyser *analyser
	tree     source.Tree
}

func (a *analyser) analyse(pass *rule.Pass) analysed {
	file := pass.File
	readsInput, matters := catalog.Concerns(file.Language, file.Text)
	hasTeamWord := slices.ContainsFunc(a.teamWords, func(word []byte) bool { return bytes.Contains(file.Text, word) })
	if !matters && !hasTeamWord {
		return analysed{}
	}
	project := taint.Project{Tree: pass.Tree, Changed: pass.Changed, Table: a.tables.For, MaxFiles: taint.MaxFiles}
	switch {
	case readsInput, hasTeamWord:
	case isTest(file):
		project.MaxFiles = 0 // constants could only settle a note
	default:
		project.MaxFiles = 1 // for constants
	}
	findings, err := taint.Analyse(pass.Context, project, file)
	return analysed{findings, err}
}

func (w weakness) describe(ctx context.Context, found taint.Finding, checked *source.File) rule.Finding {
	finding := rule.Finding{Span: source.Span(found.Node.Span), File: found.File, Message: w.subject, Help: w.help, Trace: found.Trace}
	switch found.Certainty {
	case taint.Proven:
		finding.Severity, finding.Confidence = report.Error, report.High
	case taint.Likely:
		finding.Severity, finding.Confidence = report.Warning, report.Medium
	default:
		finding.Severity, finding.Confidence = report.Note, report.Low
	}
	switch {
	case found.Unknown:
		finding.Message = "a value of unknown origin reaches " + w.subject
	case found.Trace != nil:
		source, sink := found.Trace[0], found.Trace[len(found.Trace)-1]
		finding.Key = source.File.Source(source.Span) + "\x00" + sink.File.Source(sink.Span)
		finding.Shape = source.File.Source(source.Span) + "\x00" + withoutVariables(ctx, sink)
		finding.Message = fmt.Sprintf("request input from %s reaches %s", quoted(source.File.Source(source.Span)), w.subject)
		if sink.File != found.File {
			finding.Message += fmt.Sprintf(" at %s:%d", sink.File.Path, sink.File.LineOf(sink.Start))
		}
	case found.Certainty == taint.Likely:
		finding.Confidence = report.High
	}
	isMigration := found.Unknown && strings.Contains(path.Dir(found.File.Path), "migrat")
	if isTest(checked) || isTest(found.File) || isMigration {
		finding.Severity = report.Note
	} else if source.RoleOf(found.File.Path) != source.Product {
		finding.Severity = min(finding.Severity, report.Warning)
	}
	return finding
}

func isTest(file *source.File) bool { return source.RoleOf(file.Path) == source.Test }

// quoted shows a short piece of code on one line.
func quoted(code string) string {
	const longest = 60
	characters := []rune(strings.Join(strings.Fields(code), " "))
	if len(characters) > longest {
		characters = append(characters[:longest-1], '…')
	}
	return "`" + string(characters) + "`"
}
