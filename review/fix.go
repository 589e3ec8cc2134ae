package review

import (
	"context"
	"errors"

	"github.com/vetdiff/vetdiff/review/internal/fixer"
	"github.com/vetdiff/vetdiff/review/report"
)

// FixOptions say which fixes to apply, and whether to write them.
type FixOptions struct {
	// Unsafe also applies fixes that a person should read, such as deleting a print.
	Unsafe bool
	DryRun bool
}

// Fixed is the outcome of Fix.
type Fixed struct {
	// Issues is the number that were fixed.
	Issues int
	Paths  []string
	// Diff is the masked unified diff of a dry run.
	Diff string
	// Left is the review of the fixed files, by the packs that offer fixes.
	Left *report.Report
}

// Fix applies the fixes of the issues that Run would report. The request's head must be on disk, or
// be Staged: the index is then fixed too, and unstaged work is neither staged nor lost.
func Fix(ctx context.Context, request Request, options FixOptions) (*Fixed, error) {
	s, err := open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer s.close()
	_, isStaged := request.Target.(Staged)
	if s.change.Root == "" && !isStaged {
		return nil, errors.New("only files on disk can be fixed")
	}
	s.settings.Rules.KeepFixers()
	atHead, introduced := s.checkFiles(ctx)
	stage := fixer.Fixer{Checker: s.checker, Change: s.change, Head: s.head, Unsafe: options.Unsafe, Staged: isStaged}
	plan, err := stage.Plan(ctx, atHead, introduced)
	if err != nil {
		return nil, s.masked(err)
	}
	fixed := &Fixed{Issues: plan.Fixed, Paths: plan.Paths()}
	if fixed.Left, err = s.report(ctx, plan.Left, nil); err != nil {
		return nil, err
	}
	if options.DryRun {
		fixed.Diff, err = plan.Diff()
	} else {
		err = plan.Write(ctx)
	}
	return fixed, s.masked(err)
}
