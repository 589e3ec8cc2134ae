// Package compare decides which of the head's findings are new.
//
// A finding is old if the earlier side has one of the same identity that is at least as severe, and each old
// finding accounts for only one. The two are in the same file, or else the code around them moved too.
package compare

import (
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/check"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/tree"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Comparison is the step from one earlier side to the head.
type Comparison struct {
	Head, Earlier *tree.Tree
	// Files are all that differ between the two.
	Files []change.File
	// Dismissed reports whether a comment or an ignore entry dismisses a finding.
	Dismissed func(*finding.Finding) bool
	Ledger    *ledger.Ledger

	// oldPaths and newPaths hold each changed file's path on the other side, which is empty if it has none.
	oldPaths, newPaths map[string]string
	hunks              map[string][]change.Hunk
}

// New prepares a comparison, which is not safe for concurrent use.
func New(c Comparison) *Comparison {
	c.oldPaths, c.newPaths, c.hunks = map[string]string{}, map[string]string{}, map[string][]change.Hunk{}
	for _, file := range c.Files {
		c.oldPaths[file.Path], c.newPaths[file.OldPath] = file.OldPath, file.Path
	}
	return &c
}

// pathAtHead returns where a file of the earlier side is now, or nothing if it was deleted.
func (c *Comparison) pathAtHead(oldPath string) string {
	if path, changed := c.newPaths[oldPath]; changed {
		return path
	}
	return oldPath
}

// CheckEarlier runs some rules on some files of the earlier side.
type CheckEarlier func([]check.Job) []*finding.Finding

// NewInFiles returns the new findings of rules for one file. It checks the earlier side only with the rules
// that found something, and first in the files where they did. Only what is not found there can have moved in.
func (c *Comparison) NewInFiles(atHead []*finding.Finding, files []change.File, run CheckEarlier) []*finding.Finding {
	var fresh, comparable []*finding.Finding
	ownRules := map[string]map[*rule.Rule]bool{}
	for _, f := range atHead {
		if f.By.HeadOnly {
			if c.touches(f) {
				fresh = append(fresh, f)
			}
			continue
		}
		comparable = append(comparable, f)
		if ownRules[f.Origin] == nil {
			ownRules[f.Origin] = map[*rule.Rule]bool{}
		}
		ownRules[f.Origin][f.By] = true
	}
	old := run(jobs(files, func(file change.File) map[*rule.Rule]bool { return ownRules[file.Path] }))
	unmatched := map[*rule.Rule]bool{}
	for _, f := range c.Unmatched(comparable, finding.Distinct(slices.Clone(old))) {
		unmatched[f.By] = true
	}
	if len(unmatched) == 0 {
		return fresh
	}
	old = append(old, run(jobs(files, func(file change.File) map[*rule.Rule]bool {
		left := maps.Clone(unmatched)
		maps.DeleteFunc(left, func(each *rule.Rule, _ bool) bool { return ownRules[file.Path][each] })
		return left
	}))...)
	return append(fresh, c.Unmatched(comparable, finding.Distinct(old))...)
}

func jobs(files []change.File, rulesFor func(change.File) map[*rule.Rule]bool) (jobs []check.Job) {
	for _, file := range files {
		if only := rulesFor(file); file.OldPath != "" && len(only) > 0 {
			jobs = append(jobs, check.Job{Path: file.OldPath, Only: only})
		}
	}
	return jobs
}

// Common keeps of the findings that are new against one parent those that are new against another too.
// It goes by identity alone, because a rule may stand the same issue on whichever code each step changed.
func Common(first, second []*finding.Finding) []*finding.Finding {
	counts := map[finding.Identity]int{}
	for _, f := range second {
		counts[f.Identity]++
	}
	return slices.DeleteFunc(first, func(f *finding.Finding) bool {
		counts[f.Identity]--
		return counts[f.Identity] < 0
	})
}
