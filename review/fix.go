package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/edit"
	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule/textfile"
)

// maxFixRounds bounds the reviews that overlapping fixes can call for.
const maxFixRounds = 20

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
	// Left is the review of the fixed files.
	Left *report.Report
}

// Fix applies the fixes of the issues that Run would report. The request's head must be on disk.
// All fixes are worked out in memory first; each file is then replaced in one step.
func Fix(ctx context.Context, request Request, options FixOptions) (*Fixed, error) {
	changed, err := openChange(ctx, request)
	if err != nil {
		return nil, err
	}
	defer changed.Close()
	if changed.Root == "" {
		return nil, errors.New("only files on disk can be fixed")
	}
	request.Agent = nil
	f := fixer{change: changed, options: options, original: changed.Head, before: map[string][]byte{}, after: map[string][]byte{}}
	changed.Head = change.Edited{Side: changed.Head, Content: f.after}
	fixed := &Fixed{}
	for round := 0; ; round++ {
		if fixed.Left, err = reviewChange(ctx, request, changed); err != nil {
			return nil, err
		}
		if round == maxFixRounds {
			break
		}
		count, err := f.apply(fixed.Left.Issues)
		if err != nil {
			return nil, err
		} else if count == 0 {
			break
		}
		fixed.Issues += count
	}
	fixed.Paths = slices.Sorted(maps.Keys(f.after))
	if options.DryRun {
		fixed.Diff, err = f.diff(ctx, request, fixed.Paths)
		return fixed, err
	}
	for _, path := range fixed.Paths {
		if err := context.Cause(ctx); err != nil {
			return nil, fmt.Errorf("stopped before %s; each file is either fixed or as it was: %w", path, err)
		}
		if err := edit.Replace(f.native(path), f.before[path], f.after[path]); err != nil {
			return nil, fmt.Errorf("%s is left as it was: %w", path, err)
		}
	}
	return fixed, nil
}

type fixer struct {
	change   *change.Change
	options  FixOptions
	original change.Side
	// before and after hold the edited files as they are saved.
	before, after map[string][]byte
}

func (f fixer) native(path string) string {
	return filepath.Join(f.change.Root, filepath.FromSlash(path))
}

func (f fixer) apply(issues []report.Issue) (count int, err error) {
	byPath := map[string][]*report.Fix{}
	for _, issue := range issues {
		if issue.Fix != nil && (issue.Fix.Safe || f.options.Unsafe) {
			byPath[issue.Path] = append(byPath[issue.Path], issue.Fix)
		}
	}
	for path, fixes := range byPath {
		if f.before[path] == nil {
			if err := f.load(path); err != nil {
				return 0, err
			}
		}
		// The last fix waits for the next round, when its rule can see what the others left unused.
		edits, applied := edit.Compatible(fixes[:max(len(fixes)-1, 1)])
		if f.after[path], err = edit.Apply(f.after[path], edits); err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
		count += applied
	}
	return count, nil
}

// load reads a file from disk, where its line ends may differ from git's, and checks that it is what was reviewed.
func (f fixer) load(path string) error {
	saved, err := os.ReadFile(f.native(path))
	if err != nil {
		return err
	}
	f.before[path], f.after[path] = saved, saved
	return f.original.Read(path, func(_ int64, content io.Reader) error {
		reviewed, err := io.ReadAll(content)
		if err == nil && !bytes.Equal(textfile.Decode(reviewed), textfile.Decode(saved)) {
			return fmt.Errorf("%s on disk is not what was reviewed; run `vetdiff fix` on that path", path)
		}
		return err
	})
}

func (f fixer) diff(ctx context.Context, request Request, paths []string) (string, error) {
	r := &run{ctx: ctx, request: request, change: f.change, masker: &mask.Masker{}}
	if err := r.loadSettings(); err != nil {
		return "", err
	}
	defer r.closePacks(r.rules)
	var diff []byte
	for _, path := range paths {
		shown := func(saved []byte) []byte { return r.masker.Apply(path, textfile.Decode(saved)).ForPeople }
		diff = append(diff, edit.Diff(path, shown(f.before[path]), shown(f.after[path]))...)
	}
	return r.masker.Known(string(diff)), nil
}
