package change

import (
	"io"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/objects"
)

// Blobs reads blobs by id.
type Blobs struct{ store *objects.Store }

// Blobs returns the change's own reader, which needs no closing.
func (c *Change) Blobs() Blobs { return Blobs{c.store} }

// MoreBlobs starts one more git process, so that blobs can be unpacked on another core.
func (c *Change) MoreBlobs() (blobs Blobs, stop func(), err error) {
	store, err := objects.Open(c.ctx, c.repo)
	if err != nil {
		return Blobs{}, nil, err
	}
	return Blobs{store}, store.Close, nil
}

// Each visits blobs in order. For each, visit must call open exactly once.
func (b Blobs) Each(ids []string, visit func(index int, open func(Consumer) error)) {
	b.store.StreamEach(ids, func(i int, read func(func(objects.Header, io.Reader) error) error) {
		visit(i, func(consume Consumer) error {
			return read(func(header objects.Header, content io.Reader) error { return consume(header.Size, content) })
		})
	})
}

// Prefetch has a partial clone fetch the blobs that it lacks all at once, and not one by one as they are read.
func (c *Change) Prefetch(ids []string) {
	if !c.repo.IsPartial(c.ctx) {
		return
	}
	// Packing fetches in bulk. The pack is thrown away, and a blob that is still missing fails when it is read.
	cmd := c.repo.Command(c.ctx, "pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	_ = cmd.Run()
}
