package change

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/parallel"
)

func (s *snapshot) Paths() ([]string, error) {
	if err := s.committed.read(); err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(slices.Clone(s.committed.paths), func(path string) bool { return s.removed[path] })
	paths = slices.AppendSeq(paths, maps.Keys(s.replaced))
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (s *snapshot) Scan(ctx context.Context, paths []string, visit func(int, Opener)) {
	// Finding the copies makes git look at every file, which only pays for many.
	var copies map[string]string
	if len(paths) > blobsPerBatch/4 {
		copies = s.change.copies()
	}
	packed := make([]string, len(paths))
	parallel.ForEach(ctx, paths, nil, func(i int, filePath string) {
		if id := s.BlobID(filePath); id == "" {
			visit(i, OpenerOf(s, filePath))
		} else if file, err := os.OpenFile(copies[id], readFlags, 0); err == nil {
			defer file.Close()
			visit(i, func(consume Consumer) error { return consume(-1, file) })
		} else {
			packed[i] = id
		}
	})
	var ids []string
	var indices []int
	for i, id := range packed {
		if id != "" {
			ids, indices = append(ids, id), append(indices, i)
		}
	}
	s.change.EachBlob(ids, nil, func(i int, open Opener) { visit(indices[i], open) })
}

func (d *disk) Scan(ctx context.Context, paths []string, visit func(int, Opener)) {
	scanOneByOne(ctx, d, paths, visit)
}

func scanOneByOne(ctx context.Context, side Side, paths []string, visit func(int, Opener)) {
	parallel.ForEach(ctx, paths, nil, func(i int, filePath string) { visit(i, OpenerOf(side, filePath)) })
}
