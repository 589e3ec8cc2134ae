package change

import (
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/objects"
	"github.com/vetdiff/vetdiff/review/internal/parallel"
)

const blobsPerBatch = 200

// EachBlob visits blobs concurrently, with a git process for each core if there are many.
// For each blob, visit must call open exactly once, and must read nothing else of the change.
func (c *Change) EachBlob(ids []string, progress parallel.Progress, visit func(index int, open Opener)) {
	if len(ids) > blobsPerBatch/10 {
		c.prefetch(ids)
	}
	batches := slices.Collect(slices.Chunk(ids, blobsPerBatch))
	stores := make(chan *objects.Store, runtime.GOMAXPROCS(0))
	stores <- c.store
	for len(stores) < min(cap(stores), len(batches)) {
		store, err := objects.Open(c.ctx, c.repo)
		if err != nil {
			break // One is enough, only slower.
		}
		defer store.Close()
		stores <- store
	}
	parallel.ForEach(c.ctx, batches, progress, func(number int, batch []string) {
		store := <-stores
		defer func() { stores <- store }()
		store.StreamEach(batch, func(i int, read func(func(objects.Header, io.Reader) error) error) {
			visit(number*blobsPerBatch+i, func(consume Consumer) error {
				return read(func(header objects.Header, blob io.Reader) error { return consume(header.Size, blob) })
			})
		})
	})
}

// prefetch has a partial clone fetch the blobs that it lacks all at once, and not one by one as they are read.
func (c *Change) prefetch(ids []string) {
	if !c.repo.IsPartial(c.ctx) {
		return
	}
	// Packing fetches in bulk. The pack is thrown away, and a blob that is still missing fails when it is read.
	cmd := c.repo.Command(c.ctx, "pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	_ = cmd.Run()
}
