// Package check runs the rules: on each file of a side, and on the change as a whole.
//
// Files are checked concurrently, and only their findings outlive the check, so memory follows the number of
// cores and not the size of the change. Where cores would stand idle, a file's packs run side by side too.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/parallel"
	"github.com/vetdiff/vetdiff/review/internal/settings"
	"github.com/vetdiff/vetdiff/review/internal/tree"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/embedded"
)

// Checker holds what all checks of a review share.
type Checker struct {
	Settings *settings.Settings
	Ledger   *ledger.Ledger
	Progress parallel.Progress
	// Wants reports whether the report speaks of a path.
	Wants func(path string) bool
	// Seen, if set, is called concurrently with each file that is checked.
	Seen func(*source.File)
}

// Side is a tree with its part in the change.
type Side struct {
	Tree *tree.Tree
	// base is nil unless this is the head of a comparison.
	base *tree.Tree
	// oldPaths holds the changed paths of this side, each with its path in base.
	oldPaths map[string]string
	isHead   bool
}

// Head is the reviewed side. Base is nil in a scan.
func Head(head, base *tree.Tree, files []change.File) *Side {
	side := &Side{Tree: head, base: base, oldPaths: make(map[string]string, len(files)), isHead: true}
	for _, file := range files {
		if file.Path != "" {
			side.oldPaths[file.Path] = file.OldPath
		}
	}
	return side
}

// Earlier is a side that the head is compared with.
func Earlier(earlier *tree.Tree, files []change.File) *Side {
	side := &Side{Tree: earlier, oldPaths: make(map[string]string, len(files))}
	for _, file := range files {
		if file.OldPath != "" {
			side.oldPaths[file.OldPath] = ""
		}
	}
	return side
}

func (s *Side) isChanged(path string) bool {
	_, changed := s.oldPaths[path]
	return changed
}

// Job is a file to check.
type Job struct {
	Path string
	// Only, if set, limits the rules.
	Only map[*rule.Rule]bool
}

// Files returns all findings of some files, old ones included.
func (c Checker) Files(ctx context.Context, side *Side, jobs []Job) []*finding.Finding {
	found := make([][]*finding.Finding, len(jobs))
	parallel.ForEach(ctx, jobs, c.Progress, func(i int, job Job) { found[i] = c.File(ctx, side, job) })
	return slices.Concat(found...)
}

// File returns all findings of one file.
func (c Checker) File(ctx context.Context, side *Side, job Job) (found []*finding.Finding) {
	check := fileCheck{c, side, job}
	c.Ledger.Attempt(job.Path, "", func() error {
		var opening []byte
		doc, release, err := side.Tree.Load(job.Path, func(window *document.Document) {
			if opening == nil {
				opening = slices.Clone(window.Text[:min(len(window.Text), rule.MaxSecretReach)])
			}
			if len(found) <= finding.MaxPerFile {
				found = append(found, finding.Secrets(window, check.ruleOf)...)
			}
		})
		defer release()
		found = append(found, check.runStoredRules(doc, err)...)
		switch {
		case errors.Is(err, document.ErrBinary):
			check.passOver(err.Error())
		case errors.Is(err, document.ErrTooLarge):
			return check.passOverLarge(source.NewFile(job.Path, opening))
		case err != nil:
			return err
		default:
			if c.Seen != nil {
				c.Seen(doc.File)
			}
			if doc.Language == syntax.Notebook && check.isListed() {
				if reason := embedded.NotebookGap(doc.Text); reason != "" {
					check.passOver(reason)
				}
			}
			found = slices.Concat(found, finding.Secrets(doc, check.ruleOf), check.runRules(ctx, doc))
		}
		return nil
	})
	return check.limited(found)
}

// Edited returns the findings that a file of the side would have with other content, less its secrets.
func (c Checker) Edited(ctx context.Context, side *Side, doc *document.Document) []*finding.Finding {
	check := fileCheck{c, side, Job{Path: doc.Path}}
	return check.limited(check.runRules(ctx, doc))
}

// fileCheck is the work on one file of one side.
type fileCheck struct {
	Checker
	side *Side
	Job
}

func (c fileCheck) limited(found []*finding.Finding) []*finding.Finding {
	if len(found) > finding.MaxPerFile {
		c.Ledger.Fail(c.Path, "", finding.ErrTooMany)
		found = found[:finding.MaxPerFile]
	}
	for _, f := range found {
		f.Origin = c.Path
	}
	return found
}

func (c fileCheck) ruleOf(id string) *rule.Rule {
	if by := c.Settings.Rules.Rule(id); c.Only == nil || c.Only[by] {
		return by
	}
	return nil
}

// isListed reports whether the file is one that the report speaks of.
func (c fileCheck) isListed() bool {
	return c.side.isHead && c.side.isChanged(c.Path) && c.Wants(c.Path)
}

func (c fileCheck) passOver(reason string) {
	if c.isListed() {
		c.Ledger.Skip(c.Path, reason)
	}
}

// passOverLarge is content with the secret scan alone, unless the file is code that the team wrote.
func (c fileCheck) passOverLarge(opening *source.File) error {
	rules := slices.Concat(c.applicable(opening)...)
	needsWhole := func(each *rule.Rule) bool { return !each.EveryFile && each.CheckStored == nil }
	// Notebooks and pages grow large by their pictures, not by their code.
	isCode := opening.Language != "" && !opening.Language.IsDocument()
	if c.isListed() && isCode && slices.ContainsFunc(rules, needsWhole) {
		return fmt.Errorf("%w for source code; list it under \"exclude\" in %s", document.ErrTooLarge, config.Names[0])
	}
	if len(rules) > 0 {
		c.passOver("too large for all but the secret scan")
	}
	return nil
}
