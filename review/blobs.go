package review

import (
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/classify"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// version is a blob at a path, with the first commit that put it there.
type version struct {
	commit   int
	path, id string
	secrets  []*finding
}

// scanBlobs finds the secrets of each version. It reads each distinct blob once.
func (r *run) scanBlobs(versions []*version) {
	const blobsPerBatch = 200
	ids, versionsOf := inPackOrder(versions)
	batches := slices.Collect(slices.Chunk(ids, blobsPerBatch))
	if len(ids) > blobsPerBatch/10 {
		r.change.Prefetch(ids)
	}
	readers := make(chan change.Blobs, runtime.GOMAXPROCS(0))
	readers <- r.change.Blobs()
	for len(readers) < min(cap(readers), len(batches)) {
		reader, stop, err := r.change.MoreBlobs()
		if err != nil {
			break // One reader is enough, only slower.
		}
		defer stop()
		readers <- reader
	}
	forEach(r, batches, func(_ int, batch []string) {
		reader := <-readers
		defer func() { readers <- reader }()
		reader.Each(batch, func(i int, open func(change.Consumer) error) {
			places := versionsOf[batch[i]]
			r.attempt(places[0].path, "", func() error { return r.scanBlob(open, places) })
		})
	})
}

// inPackOrder lists blobs as git packs them, by path and newest first, so that each is one step from the last that git unpacked.
func inPackOrder(versions []*version) (ids []string, versionsOf map[string][]*version) {
	var paths []string
	idsAt, versionsOf := map[string][]string{}, map[string][]*version{}
	for _, v := range slices.Backward(versions) {
		if versionsOf[v.id] = append(versionsOf[v.id], v); len(versionsOf[v.id]) > 1 {
			continue
		}
		if idsAt[v.path] = append(idsAt[v.path], v.id); len(idsAt[v.path]) == 1 {
			paths = append(paths, v.path)
		}
	}
	for _, path := range paths {
		ids = append(ids, idsAt[path]...)
	}
	return ids, versionsOf
}

func (r *run) scanBlob(open opener, places []*version) error {
	collect := func(v *version, doc *document) {
		if len(v.secrets) <= maxIssuesPerFile {
			v.secrets = append(v.secrets, r.secretFindings(doc, nil)...)
		}
	}
	// A blob too large to hold is scanned under its first path only.
	oldest := places[len(places)-1]
	text, err := readText(open, func(content io.Reader) error {
		return r.readWindows(oldest.path, content, func(window *document) { collect(oldest, window) })
	})
	if err != nil && !errors.Is(err, errBinary) && !errors.Is(err, errTooLarge) {
		return err
	}
	for _, v := range places {
		if err == nil && !classify.IsBinary(text, syntax.Detect(v.path, text) != "") {
			collect(v, r.newDocument(v.path, text))
		}
		if v.secrets = distinct(v.secrets); len(v.secrets) > maxIssuesPerFile {
			r.fail(v.path, "", errTooManyIssues)
		}
	}
	return nil
}
