package change

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/parallel"
)

// listBlobs gives the blob id of each regular file of the snapshot. It is empty for content on disk.
func (s *snapshot) listBlobs() (map[string]string, error) {
	blobs := map[string]string{}
	if s.commit != "" {
		listing, err := s.change.repo.Output(s.change.ctx, "ls-tree", "-r", "-z", "--full-tree", s.commit)
		if err != nil {
			return nil, err
		}
		for _, entry := range splitFields(listing) {
			// An entry is "MODE TYPE ID\tPATH".
			label, filePath, _ := strings.Cut(entry, "\t")
			if mode, _, _ := strings.Cut(label, " "); isRegular(mode) && !s.removed[filePath] {
				blobs[filePath] = label[strings.LastIndexByte(label, ' ')+1:]
			}
		}
	}
	for filePath, id := range s.replaced {
		blobs[filePath] = id
	}
	s.isListed.Store(true)
	return blobs, nil
}

func (s *snapshot) Paths() ([]string, error) {
	blobs, err := s.blobs()
	paths := make([]string, 0, len(blobs))
	for filePath := range blobs {
		paths = append(paths, filePath)
	}
	slices.Sort(paths)
	return paths, err
}

func (s *snapshot) Scan(ctx context.Context, paths []string, visit func(int, Opener)) {
	if len(paths) == 0 {
		return
	}
	blobs, _ := s.blobs() // Paths has reported the error.
	copies, isPacked := s.change.copies(), make([]bool, len(paths))
	parallel.ForEach(ctx, paths, nil, func(i int, filePath string) {
		if id := blobs[filePath]; id == "" {
			visit(i, OpenerOf(s, filePath))
		} else if file, err := os.OpenFile(copies[id], readFlags, 0); err == nil {
			defer file.Close()
			visit(i, func(consume Consumer) error { return consume(-1, file) })
		} else {
			isPacked[i] = true
		}
	})
	var ids []string
	var indices []int
	for i, filePath := range paths {
		if isPacked[i] {
			ids, indices = append(ids, blobs[filePath]), append(indices, i)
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
