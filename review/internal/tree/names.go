package tree

import (
	"bytes"
	"io"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// nameIndex remembers which names each file holds, so that a file is read only once however many are asked for.
type nameIndex struct {
	mu      sync.Mutex
	filters map[key]nameFilter
}

// nameFilter is a Bloom filter of a file's names. It takes an eighth of the file's size at most, and holds no text.
type nameFilter []uint64

func hashName[T string | []byte](name T) uint64 {
	hash := uint64(len(name))
	for i := range len(name) {
		hash = hash*131 + uint64(name[i])
	}
	return hash * 0x9E3779B97F4A7C15
}

// place returns the word of the filter that a hash belongs to, and its four bits there.
func (f nameFilter) place(hash uint64) (word *uint64, mask uint64) {
	mask = 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63) | 1<<(hash>>40&63)
	return &f[hash>>16&uint64(len(f)-1)], mask
}

func newNameFilter(text []byte) nameFilter {
	filter := make(nameFilter, 1<<bits.Len(uint(len(text)/128+4)))
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && source.IsNamePart(text[at]) {
			at++
		}
		if at > start {
			word, mask := filter.place(hashName(text[start:at]))
			*word |= mask
		}
	}
	return filter
}

func (f nameFilter) mayHold(name string) bool {
	if f == nil {
		return false
	}
	word, mask := f.place(hashName(name))
	return *word&mask == mask
}

// Mentioning implements source.Tree.
func (t *Tree) Mentioning(name string, accept func(path string) bool) []string {
	t.side.PrepareScan()
	paths := slices.DeleteFunc(slices.Clone(t.Paths()), func(path string) bool { return !accept(path) })
	index := &t.reader.names
	index.mu.Lock()
	defer index.mu.Unlock()
	t.indexNames(slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, known := index.filters[t.keyOf(path)]
		return known
	}))
	name = strings.TrimFunc(name, func(r rune) bool { return r < 0x80 && !source.IsNamePart(byte(r)) })
	return slices.DeleteFunc(paths, func(path string) bool { return !index.filters[t.keyOf(path)].mayHold(name) })
}

func (t *Tree) indexNames(paths []string) {
	filters := make([]nameFilter, len(paths))
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	t.side.Scan(t.reader.ctx, paths, func(i int, open change.Opener) {
		buffer := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buffer)
		err := open(func(_ int64, content io.Reader) error {
			buffer.Reset()
			_, err := buffer.ReadFrom(io.LimitReader(content, document.MaxBytes+1))
			if buffer.Len() <= document.MaxBytes {
				filters[i] = newNameFilter(textfile.Decode(buffer.Bytes()))
			}
			return err
		})
		if err != nil {
			t.failUnlessTextless(paths[i], err)
		}
	})
	for i, path := range paths {
		t.reader.names.filters[t.keyOf(path)] = filters[i]
	}
}
