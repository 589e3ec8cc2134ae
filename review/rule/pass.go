package rule

import (
	"context"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
)

// Pass is one run of one rule on one file.
type Pass struct {
	// Context ends when the file's time is up.
	Context context.Context
	File    *source.File
	// Tree is the side that File belongs to: the head, or the merge base.
	Tree source.Tree
	// Changed reports whether a path of Tree is part of the change, or of the scan.
	Changed func(path string) bool
	// Before returns the file as the merge base has it. It returns nil for a new file,
	// in a scan, and when the rule is running on the base.
	Before func() *source.File
	// Earlier holds this file's findings from the packs that this pack runs after.
	Earlier []Reported
	Report  func(Finding)
}

// Finding is what a rule saw.
type Finding struct {
	source.Span
	// File is set only if the finding stands in another changed file than the pass's.
	File *source.File
	// Message names the problem in one line; Help gives the remedy.
	Message string
	Help    string
	// Severity and CWE default to the rule's, and Confidence to high.
	Severity   report.Severity
	Confidence report.Confidence
	CWE        int
	// Key is the code by which the finding is recognised on the base and in later pushes.
	// It defaults to the text of Span. Its layout does not count.
	Key string
	// Shape, if set, is a looser Key for the comparison with the base. The fingerprint stays with Key.
	Shape string
	Fix   *Fix
	// Trace runs from source to sink.
	Trace []Step
	// Package and Advisories go into the report as they are.
	Package    *report.Package
	Advisories []string
	// Dismissal is the reason, if the file allows the finding in another way than by a comment.
	Dismissal string
	// Elsewhere is another path at which other reviews stand the same finding. An ignore entry for it counts too.
	Elsewhere string
}

// Reported is a finding with its rule.
type Reported struct {
	Rule *Rule
	Finding
}

// Fix is a remedy in the finding's file. The engine drops one that touches a line with a secret.
type Fix struct {
	// Safe says that it may be applied unread.
	Safe  bool
	Edits []Edit
}

// Edit replaces a span. Edits of one fix do not overlap.
type Edit struct {
	source.Span
	Text string
}

// Step is one stop on a flow.
type Step struct {
	File *source.File
	source.Span
	Message string
}
