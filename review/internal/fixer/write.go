package fixer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"github.com/vetdiff/vetdiff/review/atomicfile"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/edit"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// fixedVersion returns a side's file as it is saved, before and after a plan.
func fixedVersion(side change.Side, p *plan) (before, after []byte, err error) {
	if before, err = read(side, p.path); err == nil {
		after, err = p.apply(before)
	}
	return before, after, err
}

// Diff returns the masked, unified diff of the head.
func (p *Plan) Diff() (string, error) {
	masker := p.fixer.Settings.Masker
	var diff strings.Builder
	for _, file := range p.files {
		path := file.head.path
		before, after, err := fixedVersion(p.fixer.Change.Head, file.head)
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		shown := func(saved []byte) []byte { return masker.Apply(path, textfile.Decode(saved)).ForPeople }
		diff.Write(edit.Diff(masker.String(path), shown(before), shown(after)))
	}
	return masker.Known(diff.String()), nil
}

// Write saves the fixes. The index comes first, because git may refuse it, and then nothing has changed.
func (p *Plan) Write(ctx context.Context) error {
	if p.fixer.Staged && len(p.files) > 0 {
		if err := p.writeIndex(); err != nil {
			return err
		}
	}
	// Each waits for the disk, which takes many at once as fast as one.
	const together = 16
	writes := pool.New().WithMaxGoroutines(together).WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, file := range p.files {
		if file.onDisk == nil || len(file.onDisk.rounds) == 0 {
			continue
		}
		writes.Go(func(ctx context.Context) error {
			if err := p.writeFile(ctx, file.onDisk); err != nil {
				return fmt.Errorf("stopped at %s; each file is either fixed or as it was: %w", file.onDisk.path, err)
			}
			return nil
		})
	}
	return writes.Wait()
}

func (p *Plan) writeFile(ctx context.Context, file *plan) error {
	before, after, err := fixedVersion(p.workTree, file)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	native := filepath.FromSlash(file.path)
	if !filepath.IsAbs(native) {
		native = filepath.Join(p.fixer.Change.Root, native)
	}
	return atomicfile.Replace(native, before, after)
}

func (p *Plan) writeIndex() error {
	changed, blobs := p.fixer.Change, map[string]string{}
	for _, file := range p.files {
		_, after, err := fixedVersion(changed.Head, file.head)
		if err == nil {
			blobs[file.head.path], err = changed.Store(after)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.head.path, err)
		}
	}
	return changed.Restage(blobs)
}
