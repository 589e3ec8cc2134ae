// Package tree shows the sides of a change as rules see them: as masked files that are read when first asked for.
package tree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/source"
)

// Reader makes the trees of one review. They share each file that has the same blob at the same path.
type Reader struct {
	ctx    context.Context
	masker *mask.Masker
	ledger *ledger.Ledger
	cache  cache
	names  nameIndex
}

// NewReader starts with no file in memory.
func NewReader(ctx context.Context, masker *mask.Masker, ledger *ledger.Ledger) *Reader {
	return &Reader{ctx: ctx, masker: masker, ledger: ledger, cache: cache{slots: map[key]*slot{}}}
}

// Tree is a source.Tree.
type Tree struct {
	reader *Reader
	side   change.Side
	memo   source.Memo
	// filters holds the part of the index of names that has been asked for, by path.
	filters map[string]nameFilter
}

// Open returns the view of a side.
func (r *Reader) Open(side change.Side) *Tree {
	return &Tree{reader: r, side: side, filters: map[string]nameFilter{}}
}

func (t *Tree) keyOf(filePath string) key {
	k := key{path: filePath, blob: t.side.BlobID(filePath)}
	if k.blob == "" {
		k.owner = t
	}
	return k
}

// Load returns a file with the reason why it has no text, and keeps it until release is called.
// A file past the size limit is handed to visit piece by piece, if that is set.
func (t *Tree) Load(filePath string, visit func(*document.Document)) (_ *document.Document, release func(), _ error) {
	var large func(io.Reader) error
	if visit != nil {
		large = func(content io.Reader) error {
			return document.Windows(t.reader.ctx, t.reader.masker, filePath, content, visit)
		}
	}
	read := func() (*document.Document, error) {
		return document.Read(t.reader.masker, filePath, change.OpenerOf(t.side, filePath), large)
	}
	held, readHere := t.reader.cache.hold(t.keyOf(filePath)), false
	release = func() { t.reader.cache.release(held) }
	held.once.Do(func() {
		readHere, held.err = true, errors.New("reading the file crashed")
		held.document, held.err = read()
	})
	if !readHere && large != nil && errors.Is(held.err, document.ErrTooLarge) {
		_, err := read()
		return nil, release, err
	}
	return held.document, release, held.err
}

// hold is Load for rules, to which a file without text is a missing one.
func (t *Tree) hold(filePath string) (_ *source.File, release func()) {
	doc, release, err := t.Load(path.Clean(filePath), nil)
	if err != nil {
		t.failUnlessTextless(filePath, err)
		return nil, release
	}
	return doc.File, release
}

func (t *Tree) failUnlessTextless(filePath string, err error) {
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, document.ErrBinary) && !errors.Is(err, document.ErrTooLarge) {
		t.reader.ledger.Fail(filePath, "", err)
	}
}

type (
	fileKey    string
	listingKey string
	pathsKey   struct{}
)

// File implements source.Tree.
func (t *Tree) File(filePath string) *source.File {
	return source.Remember(&t.memo, fileKey(filePath), func() *source.File {
		file, _ := t.hold(filePath)
		return file
	})
}

// Borrow implements source.Tree.
func (t *Tree) Borrow(filePath string, use func(*source.File)) {
	file, release := t.hold(filePath)
	defer release()
	if file != nil {
		use(file)
	}
}

// List implements source.Tree.
func (t *Tree) List(dir string) []source.Entry {
	return source.Remember(&t.memo, listingKey(path.Clean(dir)), func() []source.Entry {
		entries, err := t.side.List(path.Clean(dir))
		if err != nil {
			t.reader.ledger.Fail(dir, "", err)
		}
		return entries
	})
}

// Paths implements source.Tree.
func (t *Tree) Paths() []string {
	return source.Remember(&t.memo, pathsKey{}, func() []string {
		paths, err := t.side.Paths()
		if errors.Is(err, change.ErrTooManyNeighbours) {
			t.reader.ledger.Notice(err.Error())
		} else if err != nil {
			t.reader.ledger.Fail("", "", err)
		}
		return paths
	})
}

// Memo implements source.Tree.
func (t *Tree) Memo() *source.Memo { return &t.memo }
