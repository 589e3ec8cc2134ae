package tree

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/sourcegraph/conc"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// nameIndex remembers which names each file holds, so that a file is read only once however many are asked for.
type nameIndex struct {
	mu sync.Mutex
	// byBlob is shared by the sides, and may be kept between runs.
	byBlob map[string]nameFilter
	store  *filterStore
}

func (n *nameIndex) load() {
	if n.byBlob == nil {
		n.byBlob = n.store.load()
	}
}

// ReadAhead fetches what the first search for a name will need: the kept index, and the list of all files.
func (t *Tree) ReadAhead() {
	var listing conc.WaitGroup
	defer listing.Wait()
	listing.Go(func() { _, _ = t.side.Paths() }) // Whoever needs the list gets the error.
	t.reader.names.mu.Lock()
	defer t.reader.names.mu.Unlock()
	t.reader.names.load()
}

// Mentioning implements source.Tree.
func (t *Tree) Mentioning(phrase string, among []string) (found []string) {
	hash, hasHash := hashPhrase(phrase)
	if !hasHash && phrase != "" {
		return slices.Clone(among)
	}
	index := &t.reader.names
	index.mu.Lock()
	defer index.mu.Unlock()
	for i, path := range among {
		filter, isKnown := t.filters[path]
		if !isKnown {
			t.index(among[i:])
			filter = t.filters[path]
		}
		if filter.mayHold(hash) {
			found = append(found, path)
		}
	}
	return found
}

// index finds the filters of some files.
func (t *Tree) index(paths []string) {
	index := &t.reader.names
	index.load()
	unread := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, isKnown := t.filters[path]
		if !isKnown {
			t.filters[path], isKnown = index.byBlob[t.side.BlobID(path)]
		}
		return isKnown
	})
	for i, filter := range t.readFilters(unread) {
		t.filters[unread[i]] = filter
		if blob := t.side.BlobID(unread[i]); blob != "" && filter != nil {
			index.byBlob[blob] = filter
			index.store.noteAdded()
		}
	}
}

// readFilters leaves the filter of a file nil if that cannot be read.
func (t *Tree) readFilters(paths []string) []nameFilter {
	filters := make([]nameFilter, len(paths))
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	t.side.Scan(t.reader.ctx, paths, func(i int, open change.Opener) {
		buffer := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buffer)
		buffer.Reset()
		err := open(func(_ int64, content io.Reader) error {
			_, err := buffer.ReadFrom(io.LimitReader(content, document.MaxBytes+1))
			return err
		})
		switch {
		case err != nil:
			t.failUnlessTextless(paths[i], err)
		case buffer.Len() > document.MaxBytes:
			filters[i] = nameFilter{}
		default:
			filters[i] = newNameFilter(textfile.Decode(buffer.Bytes()))
		}
	})
	return filters
}

// KeepNames makes the reader look for its index of names in a folder, and Close leave it there.
// The repository's own folder tells its index from those of others.
func (r *Reader) KeepNames(cacheDir, repositoryDir string) {
	r.names.store = &filterStore{cacheDir: cacheDir, repositoryDir: repositoryDir}
}

// Close saves the index of names for the files of one tree, if it is kept and has grown.
func (r *Reader) Close(latest *Tree) {
	r.names.mu.Lock()
	defer r.names.mu.Unlock()
	if !r.names.store.isWorthSaving() {
		return
	}
	current := map[string]nameFilter{}
	for _, path := range latest.Paths() {
		if blob := latest.side.BlobID(path); r.names.byBlob[blob] != nil {
			current[blob] = r.names.byBlob[blob]
		}
	}
	r.names.store.save(current)
}
