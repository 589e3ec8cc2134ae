// Package unused finds the ignore entries and the comments that hide nothing in a scan.
package unused

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/suppress"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
)

// Tracker gathers the comments of the scanned files. The zero value is ready, and safe for concurrent use.
type Tracker struct {
	mu       sync.Mutex
	comments map[string][]suppress.Own
}

// See notes a file's comments. Those in a manual are examples.
func (t *Tracker) See(file *source.File) {
	if !bytes.Contains(file.Text, []byte("vetdiff:")) || source.RoleOf(file.Path) == source.Documentation {
		return
	}
	own := suppress.Read(file).Own()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.comments == nil {
		t.comments = map[string][]suppress.Own{}
	}
	t.comments[file.Path] = own
}

// List returns what hides none of a scan's findings. It speaks only of files on which every rule had its say.
func (t *Tracker) List(scan *report.Report, found []*finding.Finding,
	entries []ignorefile.Entry) (all []report.Unused) {
	inUse, dismissed, unsure := map[ignorefile.Entry]bool{}, map[string][]*finding.Finding{}, map[string]bool{}
	for _, f := range found {
		if inUse[ignorefile.For(f.Issue, "")] = true; f.Dismissal != "" {
			dismissed[f.Path] = append(dismissed[f.Path], f)
		}
	}
	if len(scan.Failures) > 0 {
		return nil
	}
	for _, skipped := range scan.Skipped {
		unsure[skipped.Path] = true
	}
	for _, entry := range entries {
		// A gap names only the first of its files, so any file that is not code may be among them.
		inGap := len(scan.Gaps) > 0 && source.NewFile(entry.Path, nil).Language == ""
		if entry.Path != "" && !inUse[entry] && !unsure[entry.Path] && !inGap {
			all = append(all, report.Unused{Path: entry.Path, Fingerprint: entry.Fingerprint})
		}
	}
	for path, comments := range t.comments {
		for _, comment := range comments {
			if !unsure[path] && allRan(scan, comment.Names) &&
				!slices.ContainsFunc(dismissed[path], hiddenBy(comment)) {
				all = append(all, report.Unused{Path: path, Line: comment.First})
			}
		}
	}
	slices.SortFunc(all, func(a, b report.Unused) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Fingerprint, b.Fingerprint))
	})
	return all
}

func allRan(scan *report.Report, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		return !slices.ContainsFunc(scan.Rules, func(r report.Rule) bool { return config.Picks([]string{name}, r.ID) })
	})
}

func hiddenBy(comment suppress.Own) func(*finding.Finding) bool {
	return func(f *finding.Finding) bool {
		return comment.First <= f.EndLine && f.Line <= comment.Last && config.Picks(comment.Names, f.Rule)
	}
}
