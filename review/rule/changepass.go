package rule

import (
	"context"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
)

// ChangePass is one run of a rule that looks at the whole change. Its functions are safe for concurrent use.
//
// The rule reports what the head has, and what the base had in the same places. The engine matches the two, as it
// does for rules of one file. A rule that judges the step from base to head, such as a guard that was removed,
// reports nothing old. During a merge the rule runs once against each parent.
type ChangePass struct {
	// Context ends when the review does.
	Context context.Context
	// Head is the reviewed tree. Base is the merge base, or nil in a scan.
	Head, Base source.Tree
	// Files lists the change in order of path, deleted files included. In a scan it lists the scanned files.
	Files []Changed
	// Applies reports whether the rule may speak of a file of the head. It is false for one that is excluded,
	// generated or vendored, and for one outside the rule's Languages and Paths.
	Applies func(*source.File) bool
	// IsSpared reports whether no rule for code may speak of the file, because it is excluded, generated or vendored.
	IsSpared func(*source.File) bool

	// Report takes a finding of the head, and ReportOld one of the base. Both need Finding.File.
	Report, ReportOld func(Finding)
	// Notice tells the report's reader of work that was cut short or left out.
	Notice func(text string)
	// Fail makes the review incomplete on account of one file. The rule may go on with the others.
	Fail func(path string, err error)
	// FailPack is Fail for a cause that stops all the rules of the pack.
	FailPack func(path string, err error)
	// Gap is a Notice of something unchecked that stands beside the verdict too, wherever that is shown.
	Gap func(report.Gap)
	// Required says that a list of rules names the pack, so that what it cannot check should fail the review.
	Required bool
}

// Changed is one file of a change. Path is empty if it was deleted, and OldPath if it is new.
type Changed struct{ Path, OldPath string }
