package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

const mostLeads = 8

// lead is an issue that a rule was too unsure of to show. It goes to the model with the changed file that it concerns.
type lead struct {
	report.Issue
	text string
}

// isLead leaves out what a model cannot judge: a masked secret, a package's version, and the order of imports.
func isLead(issue report.Issue, settings Settings) bool {
	return issue.Severity == report.Note && !issue.Secret && issue.Path != "" &&
		!slices.Contains([]string{"import-sort", "dependencies"}, issue.Pack()) &&
		!slices.ContainsFunc(pathsOf(issue), settings.withholds)
}

func pathsOf(issue report.Issue) []string {
	paths := []string{issue.Path}
	for _, step := range issue.Trace {
		paths = append(paths, step.Path)
	}
	return paths
}

// assignLeads gives each lead to the hottest file on its way. A change may also open a flow that passes none of
// its files, as by weakening a guard, and the hottest of all takes that one.
func assignLeads(change *Change, ranked []*hotFile) {
	for _, issue := range change.Issues {
		if len(ranked) == 0 || !isLead(issue, change.Settings) {
			continue
		}
		paths := pathsOf(issue)
		at := slices.IndexFunc(ranked, func(f *hotFile) bool { return slices.Contains(paths, f.Head.Path) })
		if file := ranked[max(0, at)]; len(file.leads) < mostLeads && (at >= 0 || len(issue.Trace) > 0) {
			file.leads = append(file.leads, lead{issue, describeLead(change, issue)})
		}
	}
}

func describeLead(change *Change, issue report.Issue) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Lead %s [%s]: %s\n", issue.Fingerprint, issue.Rule, issue.Message)
	steps := issue.Trace
	if len(steps) == 0 {
		steps = []report.Step{{Location: issue.Location, Message: "here"}}
	}
	for _, step := range steps {
		if file := change.Tree.File(step.Path); file != nil {
			code := oneLine(change.Mask(file.Source(file.Line(step.Line))))
			fmt.Fprintf(&text, "| %s:%d (%s) %s\n", step.Path, step.Line, step.Message, code)
		}
	}
	return change.Mask(text.String())
}

// leadOf returns the lead that a claim names, or else a flaw's that stands on its lines. It also gives the file.
func leadOf(c claim, files []*hotFile) (*lead, *hotFile) {
	for _, file := range files {
		for i, each := range file.leads {
			isThere := c.Kind == "security" && each.CWE != 0 && c.file != nil && c.file.Head.Path == each.Path &&
				each.Line <= c.last && c.first <= each.EndLine
			if each.Fingerprint == strings.TrimPrefix(c.Lead, "Lead ") || isThere {
				return &file.leads[i], file
			}
		}
	}
	return nil, nil
}

// steps returns the lead's trace as a finding holds it.
func (l *lead) steps(change *Change) (steps []rule.Step) {
	for _, step := range l.Trace {
		if file := change.Tree.File(step.Path); file != nil {
			span := file.SpanAt(step.Line, step.Column, step.EndLine, step.EndColumn)
			steps = append(steps, rule.Step{File: file, Span: span, Message: step.Message})
		}
	}
	return steps
}
