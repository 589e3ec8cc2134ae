package change

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/source"
)

// disk is a folder on disk. A path exists only if listings lead to it, so no link is followed.
type disk struct {
	root string
	// entrances are the folders that need no listing above them: the root, and those that the user named.
	entrances map[string]bool
	folders   sync.Map
	// asked and neighbours make up Paths.
	asked      []File
	neighbours func() ([]string, error)
}

func newDisk(root string) *disk { return &disk{root: root, entrances: map[string]bool{".": true}} }

func (d *disk) native(filePath string) string {
	if filepath.IsAbs(filePath) {
		return filePath
	}
	return filepath.Join(d.root, filepath.FromSlash(filePath))
}

// folder gives the type of each entry, or nothing if there is no such folder.
func (d *disk) folder(dir string) (map[string]fs.FileMode, error) {
	cell, found := d.folders.Load(dir)
	if !found {
		cell, _ = d.folders.LoadOrStore(dir, sync.OnceValues(func() (map[string]fs.FileMode, error) {
			return d.readFolder(dir)
		}))
	}
	return cell.(func() (map[string]fs.FileMode, error))()
}

func (d *disk) readFolder(dir string) (map[string]fs.FileMode, error) {
	if !d.entrances[dir] {
		if dir == path.Dir(dir) {
			return nil, nil
		}
		if mode, err := d.typeOf(dir); errors.Is(err, fs.ErrNotExist) || err == nil && !mode.IsDir() {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	entries, err := os.ReadDir(d.native(dir))
	types := make(map[string]fs.FileMode, len(entries))
	for _, entry := range entries {
		if entry.Name() != ".git" {
			types[entry.Name()] = entry.Type()
		}
	}
	return types, err
}

func (d *disk) typeOf(filePath string) (fs.FileMode, error) {
	entries, err := d.folder(path.Dir(filePath))
	if mode, found := entries[path.Base(filePath)]; found || err != nil {
		return mode, err
	}
	// On some file systems git's spelling of a name differs from the listing's in case or accents.
	if name := path.Base(filePath); entries != nil && name != ".." && !strings.EqualFold(name, ".git") {
		if info, err := os.Lstat(d.native(filePath)); err == nil {
			return info.Mode().Type(), nil
		}
	}
	return 0, fs.ErrNotExist
}

// isRegular is also true if the folder cannot be listed, so that reading the file reports why.
func (d *disk) isRegular(filePath string) bool {
	mode, err := d.typeOf(path.Clean(filePath))
	return mode.IsRegular() && !errors.Is(err, fs.ErrNotExist)
}

func (d *disk) Read(filePath string, consume Consumer) error {
	if mode, err := d.typeOf(filePath); err != nil {
		return err
	} else if !mode.IsRegular() {
		return fs.ErrNotExist
	}
	file, err := os.OpenFile(d.native(filePath), readFlags, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return consume(info.Size(), file)
}

func (d *disk) BlobID(string) string { return "" }

func (d *disk) List(dir string) ([]source.Entry, error) {
	types, err := d.folder(dir)
	isDir := map[string]bool{}
	for name, mode := range types {
		if mode.IsDir() || mode.IsRegular() {
			isDir[name] = mode.IsDir()
		}
	}
	return sortedEntries(isDir), err
}

// relative returns a slash path from root, or the path itself if there is none, as between drives.
func relative(root, native string) string {
	if fromRoot, err := filepath.Rel(root, native); err == nil {
		native = fromRoot
	}
	return filepath.ToSlash(native)
}
