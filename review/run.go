// Package review is the engine. Every front door builds a Request, calls Run and presents the Report.
//
// Changed files are read one at a time and checked concurrently. Each is masked first, and only
// its issues outlive its check, so memory follows the number of cores and not the size of the
// change. The merge base is checked afterwards, and only with the rules that found something.
package review

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"
	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/report"
)

// Run reviews a change. An error means that it could not start; trouble with single files
// is in the report's Failures.
func Run(ctx context.Context, request Request) (*report.Report, error) {
	changed, err := openChange(ctx, request)
	if err != nil {
		return nil, err
	}
	defer changed.Close()
	r, err := start(ctx, request, changed)
	if err != nil {
		return nil, err
	}
	if _, isHistory := request.Target.(History); isHistory && !r.rules.detects {
		r.closePacks(r.rules)
		return nil, errors.New("history is scanned only for secrets, and no rule for them is on; add --rules secret-scan")
	}
	atHead := r.checkHead(func(string) bool { return true })
	introduced := append(r.introduced(atHead), r.secretsInCommits(atHead)...)
	if request.Agent != nil {
		introduced = append(introduced, r.secondReview(introduced)...)
	}
	return r.finish(introduced)
}

func openChange(ctx context.Context, request Request) (changed *change.Change, err error) {
	switch target := request.Target.(type) {
	case Files:
		return change.Files(ctx, request.Repo, request.Paths)
	case Stream:
		return change.Stream(ctx, request.Repo, target.Name, target.Reader)
	case Branch:
		changed, err = change.Branch(ctx, request.Repo, target.Base, target.Head, target.FromRoot)
	case Staged:
		changed, err = change.Staged(ctx, request.Repo)
	case History:
		changed, err = change.History(ctx, request.Repo)
	default:
		err = errors.New("the request has no target")
	}
	if err != nil {
		return nil, err
	}
	if err := changed.Narrow(request.Paths); err != nil {
		changed.Close()
		return nil, err
	}
	return changed, nil
}

// run is one review in progress.
type run struct {
	ctx     context.Context
	request Request
	change  *change.Change
	masker  *mask.Masker
	*settings
	head, base *side
	// checked holds what was found in each of the change's files at the head.
	checked [][]*finding

	mu sync.Mutex
	// account gathers what is not an issue: failures, skipped files and notices.
	account report.Report
}

// start reads the settings and opens the packs, which finish closes.
func start(ctx context.Context, request Request, changed *change.Change) (*run, error) {
	r := &run{ctx: ctx, request: request, change: changed, masker: &mask.Masker{}, checked: make([][]*finding, len(changed.Files))}
	r.account.Skipped, r.account.Notices = changed.Skipped, changed.Notices
	r.openHead()
	if changed.Base != nil {
		r.base = r.newSide(changed.Base, changed.Files, func(f change.File) string { return f.OldPath })
	}
	if err := r.loadSettings(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *run) openHead() {
	r.head = r.newSide(r.change.Head, r.change.Files, func(f change.File) string { return f.Path })
}

func (r *run) finish(introduced []*finding) (*report.Report, error) {
	r.closePacks(r.rules)
	if r.ctx.Err() != nil {
		return nil, fmt.Errorf("the review was stopped: %w", context.Cause(r.ctx))
	}
	return r.assemble(introduced), nil
}

// forEach works through items on all cores, and reports progress. It stops early if the review does.
func forEach[T any](r *run, items []T, work func(index int, item T)) {
	var next, done atomic.Int64
	// One worker more than cores covers the time that each waits for git or the disk.
	workers := make([]struct{}, min(runtime.GOMAXPROCS(0)+1, len(items)))
	iter.Iterator[struct{}]{MaxGoroutines: len(workers)}.ForEach(workers, func(*struct{}) {
		for i := int(next.Add(1)) - 1; i < len(items) && r.ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			work(i, items[i])
			if r.request.Progress != nil {
				r.request.Progress(int(done.Add(1)), len(items))
			}
		}
	})
}

// attempt records an error or a panic as a failure, so that it costs one piece of work, visibly.
func (r *run) attempt(path, ruleID string, work func() error) {
	var err error
	if recovered := panics.Try(func() { err = work() }); recovered != nil {
		err = fmt.Errorf("crashed: %v", recovered.Value)
	}
	if err != nil {
		r.fail(path, ruleID, err)
	}
}

func (r *run) fail(path, ruleID string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.account.Failures = append(r.account.Failures, report.Failure{Path: path, Rule: ruleID, Message: err.Error()})
}

func (r *run) skip(path, reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.account.Skipped = append(r.account.Skipped, report.Skipped{Path: path, Reason: reason})
}

func (r *run) notice(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.account.Notices = append(r.account.Notices, fmt.Sprintf(format, args...))
}
