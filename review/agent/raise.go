package agent

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// raise turns an upheld claim into a finding. Whatever the model says, it is at most a warning.
func (r *session) raise(c claim) {
	head := c.home
	place := anchorAt(head, c.first, c.last)
	// The same code keeps its kind, and with it its fingerprint and its thread.
	place.kind = c.Kind
	for _, earlier := range r.options.Earlier {
		if old, ok := parseAnchor(earlier.Anchor); ok && earlier.Path == head.Path && old.firstLine == place.firstLine {
			place.kind = old.kind
		}
	}
	by := bugRule
	if place.kind == "security" {
		by = securityRule
	}
	line := head.Source(head.Line(c.first))
	start := head.Line(c.first).End - len(strings.TrimLeft(line, " \t"))
	found := rule.Finding{
		Span: source.Span{Start: start, End: head.Line(c.last).End}, File: head, Key: line,
		Message: "a model says: " + c.Problem, Help: c.help(), Confidence: report.Low, Fix: r.suggestion(c, head),
	}
	if c.lead != nil {
		found.Confidence, found.CWE, found.Trace = report.Medium, c.lead.CWE, c.lead.steps(r.change)
	} else if c.Severity == "low" {
		found.Severity = report.Note
	}
	r.account.Anchors[report.Place{Path: head.Path, Line: c.first}] = place.String()
	r.findings = append(r.findings, rule.Reported{Rule: by, Finding: found})
}

// help gives the remedy, and then the grounds by which a reader can judge the claim.
func (c claim) help() string {
	var sentences []string
	add := func(label, text string) {
		if text != "" {
			sentences = append(sentences, label+strings.TrimSuffix(text, ".")+".")
		}
	}
	add("", c.Fix)
	add("Fails on: ", c.Trigger)
	add("Severity: ", c.Severity)
	if c.lead != nil {
		add("Confirms a note of ", c.lead.Rule)
	}
	add("Upheld on a second look: ", c.Reason)
	return strings.Join(sentences, " ")
}
