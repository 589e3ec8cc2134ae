// Package ledger gathers what a review must tell besides its issues: failures, skipped files and notices.
package ledger

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/report"
)

// Ledger is safe for concurrent use. The zero value is ready.
type Ledger struct {
	mu       sync.Mutex
	failures []report.Failure
	skipped  []report.Skipped
	notices  []string
	gaps     []report.Gap
}

// Attempt records an error or a panic as a failure, so that it costs one piece of work, visibly.
func (l *Ledger) Attempt(path, ruleID string, work func() error) {
	var err error
	if recovered := panics.Try(func() { err = work() }); recovered != nil {
		err = fmt.Errorf("crashed: %v", recovered.Value)
	}
	if err != nil {
		l.Fail(path, ruleID, err)
	}
}

// Fail makes the review incomplete. An empty path stands for every file, and an empty id for every rule.
func (l *Ledger) Fail(path, ruleID string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failures = append(l.failures, report.Failure{Path: path, Rule: ruleID, Message: err.Error()})
}

// Skip lists a file that was passed over on purpose.
func (l *Ledger) Skip(path, reason string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.skipped = append(l.skipped, report.Skipped{Path: path, Reason: reason})
}

// Notice adds a fact about the review that its reader must see.
func (l *Ledger) Notice(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.notices = append(l.notices, text)
}

// Gap records what a rule could not check. Its detail is a notice as well.
func (l *Ledger) Gap(gap report.Gap) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.notices, gap.Detail) {
		l.gaps, l.notices = append(l.gaps, gap), append(l.notices, gap.Detail)
	}
}

// CopyInto copies the entries into a report, in a stable order and without repeats.
func (l *Ledger) CopyInto(result *report.Report) {
	l.mu.Lock()
	defer l.mu.Unlock()
	result.Failures = sorted(l.failures, func(f report.Failure) string {
		return f.Path + "\x00" + f.Rule + "\x00" + f.Message
	})
	result.Skipped = slices.CompactFunc(
		sorted(l.skipped, func(s report.Skipped) string { return s.Path + "\x00" + s.Reason }),
		func(a, b report.Skipped) bool { return a.Path == b.Path })
	result.Gaps = slices.SortedFunc(slices.Values(l.gaps), func(a, b report.Gap) int {
		return strings.Compare(a.Detail, b.Detail)
	})
	result.Notices = sorted(l.notices, func(notice string) string { return notice })
}

// sorted never returns nil, because the report's lists are never null.
func sorted[T comparable](items []T, key func(T) string) []T {
	items = append([]T{}, items...)
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(key(a), key(b)) })
	return slices.Compact(items)
}
