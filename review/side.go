package review

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"sync"
	"sync/atomic"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/classify"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// side is one side of the change as rules see it: a source.Tree of masked files.
type side struct {
	run     *run
	source  change.Side
	changed map[string]bool
	slots   sync.Map
	memo    source.Memo
}

// slot is a file that has been or is being read.
type slot struct {
	once     sync.Once
	document *document
	err      error
	// shared is set once a rule has asked for the file, which may then ask again.
	shared atomic.Bool
}

func (r *run) newSide(source change.Side, files []change.File, pathOf func(change.File) string) *side {
	s := &side{run: r, source: source, changed: make(map[string]bool, len(files))}
	for _, file := range files {
		s.changed[pathOf(file)] = true
	}
	return s
}

func (s *side) slot(filePath string) *slot {
	found, _ := s.slots.LoadOrStore(filePath, &slot{})
	return found.(*slot)
}

// load reads a file once. A file past the size limit goes to large instead, if that is set.
func (s *side) load(filePath string, large func(io.Reader) error) (*document, error) {
	open := func(consume change.Consumer) error { return s.source.Read(filePath, consume) }
	held, readHere := s.slot(filePath), false
	held.once.Do(func() {
		readHere, held.err = true, errors.New("reading the file crashed")
		held.document, held.err = s.run.readDocument(filePath, open, large)
	})
	if !readHere && large != nil && errors.Is(held.err, errTooLarge) {
		return s.run.readDocument(filePath, open, large)
	}
	return held.document, held.err
}

func (r *run) readDocument(filePath string, open opener, large func(io.Reader) error) (*document, error) {
	text, err := readText(open, large)
	if err != nil {
		return nil, err
	}
	if classify.IsBinary(text, syntax.Detect(filePath, text) != "") {
		return nil, errBinary
	}
	return r.newDocument(filePath, text), nil
}

// isSmall reports whether all changed files stay in memory.
func (s *side) isSmall() bool {
	const files = 200
	return len(s.changed) <= files
}

// release forgets a checked file, unless the change is small or a rule has asked for the file.
func (s *side) release(filePath string) {
	if !s.isSmall() && !s.slot(filePath).shared.Load() {
		s.slots.Delete(filePath)
	}
}

// document returns a text file and keeps it, or returns nil.
func (s *side) document(filePath string) *document {
	s.slot(filePath).shared.Store(true)
	found, err := s.load(filePath, nil)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errBinary) && !errors.Is(err, errTooLarge) {
		s.run.fail(filePath, "", err)
	}
	return found
}

func (s *side) File(filePath string) *source.File {
	if found := s.document(path.Clean(filePath)); found != nil {
		return found.File
	}
	return nil
}

type listingKey string

func (s *side) List(dir string) []source.Entry {
	return source.Remember(&s.memo, listingKey(path.Clean(dir)), func() []source.Entry {
		entries, err := s.source.List(path.Clean(dir))
		if err != nil {
			s.run.fail(dir, "", err)
		}
		return entries
	})
}

func (s *side) Memo() *source.Memo { return &s.memo }
