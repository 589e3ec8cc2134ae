// Package change finds out what is to be reviewed, and reads both sides of it.
// It is the only importer of go-git, and what it returns is not yet masked.
package change

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/internal/objects"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
)

// Change is a set of files to review. It must be closed.
type Change struct {
	Compared report.Comparison
	// Files are regular files, in order of path.
	Files []File
	// Head is the reviewed side.
	Head Side
	// Parents are what it is compared with: the base, and then any that are being merged. A scan has none.
	Parents []Parent
	// Commits are the ones that lead to the head, oldest first.
	Commits []Commit
	Tags    []Tag
	// Root is the folder that paths start from, if the head is on disk.
	Root    string
	Skipped []report.Skipped
	Notices []string

	ctx   context.Context
	repo  git.Repo
	store *objects.Store
	// wanted holds the paths that the change was narrowed to.
	wanted map[string]bool
	// copies gives the blobs that are checked out, by id.
	copies func() map[string]string
	// listings holds a listing for each commit that a side stands on.
	listings sync.Map
	// stop ends the git commands that still run.
	stop context.CancelFunc
}

// File is one changed file. OldPath is empty if it is new, and Path if it was deleted.
type File struct {
	Path, OldPath string
	// ID and OldID are blob ids. ID is empty for content that is only on disk.
	ID, OldID string
}

// Name is the file's latest path.
func (f File) Name() string {
	if f.Path == "" {
		return f.OldPath
	}
	return f.Path
}

// Consumer takes a file's content. The size is negative if it is not known.
type Consumer func(size int64, content io.Reader) error

// Side is the tree on one side of a change. It follows no link.
type Side interface {
	// Read returns fs.ErrNotExist unless the path is a regular file.
	Read(path string, consume Consumer) error
	// List returns nothing unless the path is a folder.
	List(dir string) ([]source.Entry, error)
	// BlobID returns a file's id, or nothing if it has none or the file cannot be read.
	BlobID(path string) string
	// Paths returns all regular files, in order.
	Paths() ([]string, error)
	// Scan visits many of Paths concurrently. Visit must call open exactly once, and read nothing else.
	// The content may be a file's checked-out form, whose line ends can differ.
	Scan(ctx context.Context, paths []string, visit func(index int, open Opener))
}

// Opener hands one file's content to a consumer.
type Opener func(Consumer) error

// OpenerOf opens a file of a side.
func OpenerOf(side Side, path string) Opener {
	return func(consume Consumer) error { return side.Read(path, consume) }
}

// ScanOnlyBlobs keeps Scan from reading checked-out copies, for a caller that will remember a blob by what it read.
func (c *Change) ScanOnlyBlobs() { c.copies = func() map[string]string { return nil } }

// Close releases the git process.
func (c *Change) Close() {
	if c.store != nil {
		c.stop()
		c.store.Close()
	}
}

// open starts the object store and lets fill do the rest.
func open(ctx context.Context, repo git.Repo, fill func(*Change) error) (*Change, error) {
	store, err := objects.Open(ctx, repo)
	if err != nil {
		return nil, err
	}
	c := &Change{repo: repo, store: store}
	c.ctx, c.stop = context.WithCancel(ctx)
	c.copies = sync.OnceValue(func() map[string]string { return checkedOut(ctx, repo) })
	if err := fill(c); err != nil {
		c.Close()
		// Outside a usable repository, most git commands only print their usage.
		if _, cause := repo.Prefix(ctx); cause != nil {
			return nil, cause
		}
		return nil, err
	}
	return c, nil
}

func sortFiles(files []File) {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name(), b.Name()) })
}

// Narrow limits what Wants accepts to paths given relative to the repository's Dir.
// A path that names nothing is an error, since it would pass any change.
func (c *Change) Narrow(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	prefix, err := c.repo.Prefix(c.ctx)
	if err != nil {
		return err
	}
	c.wanted = map[string]bool{}
	for _, given := range paths {
		fromRoot := path.Join(prefix, filepath.ToSlash(given))
		if filepath.IsAbs(given) {
			root, err := c.repo.Root(c.ctx)
			if err != nil {
				return err
			}
			fromRoot = relative(root, given)
			if folder, err := filepath.EvalSymlinks(filepath.Dir(given)); err == nil && !filepath.IsLocal(fromRoot) {
				fromRoot = relative(root, filepath.Join(folder, filepath.Base(given)))
			}
		}
		if !filepath.IsLocal(fromRoot) {
			return fmt.Errorf("%s is outside the repository; use --repo, or `vetdiff scan`", given)
		}
		if !c.isOnDisk(given) && !c.holds(fromRoot) {
			return fmt.Errorf("%s does not exist; check its spelling, or name a branch with --base or --head", given)
		}
		c.wanted[fromRoot] = true
	}
	return nil
}

// holds reports whether the head has a path, or the change or one of its commits touched it.
func (c *Change) holds(dir string) bool {
	touches := func(files []File) bool {
		return slices.ContainsFunc(files, func(f File) bool { return within(dir, f.Path) || within(dir, f.OldPath) })
	}
	if dir == "." || touches(c.Files) || slices.ContainsFunc(c.Commits,
		func(commit Commit) bool { return touches(commit.Files) }) {
		return true
	}
	entries, _ := c.Head.List(path.Dir(dir))
	return slices.ContainsFunc(entries, func(entry source.Entry) bool { return entry.Name == path.Base(dir) })
}

func (c *Change) isOnDisk(given string) bool {
	if !filepath.IsAbs(given) {
		given = filepath.Join(c.repo.Dir, given)
	}
	_, err := os.Lstat(given)
	return err == nil
}

// Wants reports whether issues at this path were asked for.
func (c *Change) Wants(filePath string) bool {
	if c.wanted == nil || c.wanted["."] {
		return true
	}
	for end := len(filePath); end > 0; end = strings.LastIndexByte(filePath[:end], '/') {
		if c.wanted[filePath[:end]] {
			return true
		}
	}
	return false
}

func within(dir, filePath string) bool {
	return dir == "." || filePath == dir || strings.HasPrefix(filePath, dir+"/")
}
