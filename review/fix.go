package review

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sourcegraph/conc/pool"

	"github.com/vetdiff/vetdiff/review/atomicfile"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/edit"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source/textfile"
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
	// Left is the review of the fixed files, by the packs that offer fixes.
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
	f := fixer{options: options, original: changed.Head, before: map[string][]byte{}, after: map[string][]byte{}}
	changed.Head = change.Edited{Side: changed.Head, Content: f.after}
	if f.run, err = start(ctx, request, changed); err != nil {
		return nil, err
	}
	f.rules.keepFixers()
	fixed := &Fixed{}
	var left []*finding
	var applyErr error
	fixed.Issues, left, applyErr = f.settle()
	if fixed.Left, err = f.finish(left); err != nil || applyErr != nil {
		return nil, cmp.Or(err, applyErr)
	}
	fixed.Paths = slices.Sorted(maps.Keys(f.after))
	if options.DryRun {
		fixed.Diff = f.diff(fixed.Paths)
		return fixed, nil
	}
	return fixed, f.save(fixed.Paths)
}

type fixer struct {
	*run
	options  FixOptions
	original change.Side
	// before and after hold the edited files as they are saved.
	before, after map[string][]byte
}

func (f fixer) native(path string) string {
	return filepath.Join(f.change.Root, filepath.FromSlash(path))
}

// settle applies fixes in memory, and checks the edited files again, until none is left to apply.
func (f fixer) settle() (count int, left []*finding, err error) {
	isDue := func(string) bool { return true }
	for round := 0; ; round++ {
		left = f.introduced(f.checkHead(isDue))
		byPath := f.fixesOf(left)
		if len(byPath) == 0 || round == maxFixRounds {
			return count, left, nil
		}
		for path, fixes := range byPath {
			applied, err := f.apply(path, fixes)
			if err != nil {
				return 0, nil, fmt.Errorf("%s: %w", path, err)
			}
			count += applied
		}
		f.openHead()
		isDue = func(path string) bool { return byPath[path] != nil }
	}
}

func (f fixer) fixesOf(found []*finding) map[string][]*report.Fix {
	issues, _ := f.triage(found)
	byPath := map[string][]*report.Fix{}
	for _, issue := range issues {
		if issue.Fix != nil && (issue.Fix.Safe || f.options.Unsafe) && !f.holdsSecret(issue.Fix) {
			byPath[issue.Path] = append(byPath[issue.Path], issue.Fix)
		}
	}
	return byPath
}

func (f fixer) apply(path string, fixes []*report.Fix) (count int, err error) {
	if f.before[path] == nil {
		if err := f.load(path); err != nil {
			return 0, err
		}
	}
	// The last fix waits for the next round, when its rule can see what the others left unused.
	edits, count := edit.Compatible(fixes[:max(len(fixes)-1, 1)])
	f.after[path], err = edit.Apply(f.after[path], edits)
	return count, err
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
			return errors.New("the file on disk is not what was reviewed; run `vetdiff fix` on that path")
		}
		return err
	})
}

func (f fixer) diff(paths []string) string {
	var diff []byte
	for _, path := range paths {
		shown := func(saved []byte) []byte { return f.masker.Apply(path, textfile.Decode(saved)).ForPeople }
		diff = append(diff, edit.Diff(path, shown(f.before[path]), shown(f.after[path]))...)
	}
	return f.masker.Known(string(diff))
}

func (f fixer) save(paths []string) error {
	// Each waits for the disk, which takes many at once as fast as one.
	const together = 16
	writes := pool.New().WithMaxGoroutines(together).WithContext(f.ctx).WithCancelOnError().WithFirstError()
	for _, path := range paths {
		writes.Go(func(ctx context.Context) error {
			err := context.Cause(ctx)
			if err == nil {
				err = atomicfile.Replace(f.native(path), f.before[path], f.after[path])
			}
			if err != nil {
				return fmt.Errorf("stopped at %s; each file is either fixed or as it was: %w", path, err)
			}
			return nil
		})
	}
	return writes.Wait()
}
