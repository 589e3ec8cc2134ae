// Package agent has a model review the hot files of a change, and checks what it claims.
package agent

import (
	"context"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// Reviewer gives a second opinion. Trouble goes into the opinion's account.
type Reviewer interface {
	Review(context.Context, *Change) Opinion
}

// Opinion is the result of a second review. The engine masks it, and applies suppressions and settings.
type Opinion struct {
	// Findings have their File set, and rules of the pack report.ModelPack.
	Findings []rule.Reported
	Account  report.SecondReview
	// Failed says that the account is incomplete for another reason than a dry run.
	Failed bool
}

// Change is what the engine shows a Reviewer. All of it is masked.
type Change struct {
	// Files are the changed text files that were not skipped.
	Files []ChangedFile
	// Paths lists every changed file, the deleted and the skipped ones too.
	Paths []ChangedPath
	// Tree is the reviewed side, and Base the merge base. A scan has no Base.
	Tree, Base source.Tree
	// Title and Description are the pull request's, if there is one.
	Title, Description string
	// Issues are what the rules found.
	Issues []report.Issue
	// Messages are the branch's commit messages, oldest first.
	Messages []string
	Settings Settings
	// Check runs the rules on any whole file of Tree.
	Check func(path string) []report.Issue
	// Past returns the subjects of recent commits before the change, for each of the paths.
	Past func(paths []string) map[string][]string
	// Mask hides secrets in any other text.
	Mask func(text string) string
}

// ChangedPath is a file's path on each side. It is empty where the file does not exist.
type ChangedPath struct{ Head, Base string }

// ChangedFile is one file with its difference from the merge base.
type ChangedFile struct {
	Head *source.File
	// Base is nil for a new file.
	Base  *source.File
	Hunks []Hunk
}

// Hunk replaces OldCount lines of the base from OldLine with NewCount lines of the head from NewLine.
// It holds no context. Where a count is 0, the line is the one that follows the gap.
type Hunk struct{ OldLine, OldCount, NewLine, NewCount int }
