// Package fixer applies the fixes of new findings.
//
// It first plans every file's edits, one file in memory for each core, so that an error changes nothing
// and no rule reads a half-fixed tree. It then reads each file again, and replaces it in one step.
package fixer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/check"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/parallel"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// Fixer fixes the files of one change.
type Fixer struct {
	check.Checker
	Change *change.Change
	Head   *check.Side
	// Unsafe also applies fixes that a person should read.
	Unsafe bool
	// Staged says that the head is the index, which is then fixed together with the work tree.
	Staged bool
}

// Plan is all that is to be written.
type Plan struct {
	// Fixed is the number of issues that it fixes, and Left holds the new findings that remain.
	Fixed int
	Left  []*finding.Finding

	fixer    Fixer
	workTree change.Side
	files    []filePlan
}

// filePlan has a plan for the head's version of a file, and one for the work tree's, which may be the same or nil.
type filePlan struct{ head, onDisk *plan }

// Plan works out the edits. AtHead holds all of the head's findings, and introduced the new ones.
func (f Fixer) Plan(ctx context.Context, atHead, introduced []*finding.Finding) (*Plan, error) {
	workTree, err := f.Change.WorkTree()
	if err != nil {
		return nil, err
	}
	whole := &Plan{fixer: f, workTree: workTree}
	due, others, isNew := map[string][]*finding.Finding{}, map[string][]*finding.Finding{}, map[*finding.Finding]bool{}
	for _, each := range introduced {
		due[each.Path], isNew[each] = append(due[each.Path], each), true
	}
	for _, each := range atHead {
		if !isNew[each] {
			others[each.Path] = append(others[each.Path], each)
		}
	}
	var paths []string
	for _, path := range slices.Sorted(maps.Keys(due)) {
		if len(f.fixesOf(due[path])) > 0 {
			paths = append(paths, path)
		} else {
			whole.Left = append(whole.Left, due[path]...)
		}
	}
	whole.files = make([]filePlan, len(paths))
	errs := make([]error, len(paths))
	parallel.ForEach(ctx, paths, f.Progress, func(i int, path string) {
		if whole.files[i], errs[i] = whole.planFile(ctx, path, due[path], others[path]); errs[i] != nil {
			errs[i] = fmt.Errorf("%s: %w", path, errs[i])
		}
	})
	if err := cmp.Or(context.Cause(ctx), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	for _, file := range whole.files {
		whole.Fixed, whole.Left = whole.Fixed+file.head.fixed, append(whole.Left, file.head.left...)
	}
	return whole, nil
}

func (p *Plan) planFile(ctx context.Context, path string, due, others []*finding.Finding) (file filePlan, err error) {
	f := p.fixer
	reviewed, err := document.Text(change.OpenerOf(f.Change.Head, path), nil)
	if err != nil {
		return file, err
	}
	if file.head, err = f.settle(ctx, path, reviewed, due, others); err != nil {
		return file, err
	}
	saved, err := read(p.workTree, path)
	if f.Staged && errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return file, err
	}
	file.onDisk = file.head
	if onDisk := textfile.Decode(saved); f.Staged && !bytes.Equal(onDisk, reviewed) {
		if file.onDisk, err = f.carryOver(ctx, path, reviewed, onDisk, due); err != nil {
			return file, err
		}
		if file.onDisk.fixed < file.head.fixed {
			f.Ledger.Notice(path + " has unstaged work that some fixes do not suit, so those are only in the index")
		}
	}
	_, err = file.onDisk.apply(saved)
	return file, err
}

// read returns a file as it is saved.
func read(side change.Side, path string) (saved []byte, err error) {
	err = side.Read(path, func(_ int64, content io.Reader) error {
		if saved, err = io.ReadAll(io.LimitReader(content, document.MaxBytes+1)); len(saved) > document.MaxBytes {
			return document.ErrTooLarge
		}
		return err
	})
	return saved, err
}

// Paths lists the files that the plan changes, masked.
func (p *Plan) Paths() (paths []string) {
	for _, file := range p.files {
		paths = append(paths, p.fixer.Settings.Masker.String(file.head.path))
	}
	return paths
}
