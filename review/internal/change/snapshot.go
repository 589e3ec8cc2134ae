package change

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/vetdiff/vetdiff/review/internal/objects"
	"github.com/vetdiff/vetdiff/review/source"
)

// snapshot is a commit's tree with some files replaced. The index and the work tree are
// both read this way, so that the cost follows the change and not the repository.
type snapshot struct {
	change *Change
	// commit is empty for a tree with nothing in it.
	commit string
	// replaced holds blob ids. An empty id stands for the content on disk.
	replaced map[string]string
	removed  map[string]bool
	disk     Side

	folders sync.Map
	// committed spares the walk to each file, once it has been read.
	committed *listing
	added     func() map[string]map[string]bool
}

func (c *Change) newSnapshot(commit string, changes []File) *snapshot {
	s := &snapshot{change: c, commit: commit, replaced: map[string]string{}, removed: map[string]bool{}}
	for _, file := range changes {
		s.removed[file.OldPath] = true
		if file.Path != "" {
			s.replaced[file.Path] = file.ID
		}
	}
	s.added, s.committed = sync.OnceValue(s.addedEntries), c.listingOf(commit)
	return s
}

// baseSnapshot knows the old blobs already, which spares it the walk to each.
func (c *Change) baseSnapshot(commit string, changes []File) *snapshot {
	s := c.newSnapshot(commit, nil)
	for _, file := range changes {
		if file.OldPath != "" {
			s.replaced[file.OldPath] = file.OldID
		}
	}
	return s
}

// At returns the tree of a commit of the same repository.
func (c *Change) At(revision string) (Side, error) {
	id, err := c.resolve(revision)
	return c.newSnapshot(id, nil), err
}

// Empty is a side with no files.
func (c *Change) Empty() Side { return c.newSnapshot("", nil) }

func (s *snapshot) Read(filePath string, consume Consumer) error {
	id, err := s.find(filePath)
	if err != nil {
		return err
	} else if id == "" {
		return s.disk.Read(filePath, consume)
	}
	return readBlob(s.change.store, id, consume)
}

func (s *snapshot) BlobID(filePath string) string {
	id, _ := s.find(filePath) // Read reports the error.
	return id
}

func (s *snapshot) find(filePath string) (id string, err error) {
	if id, replaced := s.replaced[filePath]; replaced {
		return id, nil
	}
	if id := s.committed.blobID(filePath); id != "" && !s.removed[filePath] {
		return id, nil
	}
	entries, err := s.folder(path.Dir(filePath))
	entry := entries[path.Base(filePath)]
	if err != nil || s.removed[filePath] || !isRegular(entry.Mode) {
		return "", cmp.Or(err, fs.ErrNotExist)
	}
	return entry.ID, nil
}

func readBlob(store *objects.Store, id string, consume Consumer) error {
	return store.Stream(id, func(header objects.Header, content io.Reader) error {
		return consume(header.Size, content)
	})
}

func (s *snapshot) List(dir string) ([]source.Entry, error) {
	committed, err := s.folder(dir)
	isDir := map[string]bool{}
	for name, entry := range committed {
		if entry.IsDir() || isRegular(entry.Mode) && !s.removed[path.Join(dir, name)] {
			isDir[name] = entry.IsDir()
		}
	}
	maps.Copy(isDir, s.added()[dir])
	return sortedEntries(isDir), err
}

func sortedEntries(isDir map[string]bool) []source.Entry {
	entries := make([]source.Entry, 0, len(isDir))
	for _, name := range slices.Sorted(maps.Keys(isDir)) {
		entries = append(entries, source.Entry{Name: name, IsDir: isDir[name]})
	}
	return entries
}

// addedEntries gives, for each folder, the names that replaced files put in it, and which are folders.
func (s *snapshot) addedEntries() map[string]map[string]bool {
	folders := map[string]map[string]bool{}
	for filePath := range s.replaced {
		for entry := filePath; entry != path.Dir(entry); entry = path.Dir(entry) {
			dir := path.Dir(entry)
			if folders[dir] == nil {
				folders[dir] = map[string]bool{}
			}
			folders[dir][path.Base(entry)] = entry != filePath
		}
	}
	return folders
}

// folder returns the commit's entries of a folder, or none if it has no such folder.
func (s *snapshot) folder(dir string) (map[string]objects.Entry, error) {
	if s.commit == "" || path.IsAbs(dir) {
		return nil, nil
	}
	if cell, found := s.folders.Load(dir); found {
		return cell.(func() (map[string]objects.Entry, error))()
	}
	cell, _ := s.folders.LoadOrStore(dir, sync.OnceValues(func() (map[string]objects.Entry, error) {
		name := s.commit + "^{tree}"
		if dir != "." {
			parent, err := s.folder(path.Dir(dir))
			entry := parent[path.Base(dir)]
			if !entry.IsDir() {
				return nil, err
			}
			name = entry.ID
		}
		tree, err := s.change.store.Tree(name)
		if err != nil {
			return nil, err
		}
		return s.change.store.Entries(tree)
	}))
	return cell.(func() (map[string]objects.Entry, error))()
}

func isRegular(mode string) bool { return len(mode) == 6 && mode[:3] == "100" }
