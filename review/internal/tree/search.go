package tree

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// Search implements source.Tree.
func (t *Tree) Search(words []string, accept func(path string) bool) (found []string) {
	if len(words) == 0 {
		return nil
	}
	t.side.PrepareScan()
	paths := t.Paths()
	if accept != nil {
		paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !accept(path) })
	}
	holdsWord, hits := finderOf(words), make([]bool, len(paths))
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	t.side.Scan(t.reader.ctx, paths, func(i int, open change.Opener) {
		buffer := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buffer)
		err := open(func(_ int64, content io.Reader) error {
			buffer.Reset()
			_, err := buffer.ReadFrom(io.LimitReader(content, document.MaxBytes+1))
			hits[i] = buffer.Len() <= document.MaxBytes && holdsWord(textfile.Decode(buffer.Bytes()))
			return err
		})
		if err != nil {
			t.failUnlessTextless(paths[i], err)
		}
	})
	for i, path := range paths {
		if hits[i] {
			found = append(found, path)
		}
	}
	return found
}

// finderOf searches for a few words one by one, and for many in one pass.
func finderOf(words []string) func(text []byte) bool {
	const few = 3
	var single [][]byte
	var together []string
	for _, word := range words {
		if len(words) <= few || len(word) < keyword.MinLength {
			single = append(single, []byte(word))
		} else {
			together = append(together, word)
		}
	}
	matcher := keyword.New(together)
	return func(text []byte) bool {
		if len(together) > 0 {
			for at, index := range matcher.All(text) {
				if word := together[index]; string(text[at:at+len(word)]) == word {
					return true
				}
			}
		}
		return slices.ContainsFunc(single, func(word []byte) bool { return bytes.Contains(text, word) })
	}
}
