package change

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// listing holds the regular files of a commit. The sides that stand on that commit share it.
type listing struct {
	read func() error
	// isRead says that read has succeeded. Only then may the lists be used.
	isRead atomic.Bool
	// paths is in order, and ids holds the blob of each.
	paths, ids []string
}

// listingOf returns a commit's listing, which may not have been read yet. An empty commit has no files.
func (c *Change) listingOf(commit string) *listing {
	l := &listing{}
	l.read = sync.OnceValue(func() (err error) {
		var entries string
		if commit != "" {
			entries, err = c.repo.Output(c.ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
		}
		l.add(entries)
		l.isRead.Store(err == nil)
		return err
	})
	shared, _ := c.listings.LoadOrStore(commit, l)
	return shared.(*listing)
}

// add reads entries of the form "MODE TYPE ID\tPATH". Git lists them in order of path.
func (l *listing) add(entries string) {
	count := strings.Count(entries, "\x00")
	l.paths, l.ids = make([]string, 0, count), make([]string, 0, count)
	for entry := range strings.SplitSeq(entries, "\x00") {
		label, filePath, _ := strings.Cut(entry, "\t")
		if mode, _, _ := strings.Cut(label, " "); isRegular(mode) {
			l.paths, l.ids = append(l.paths, filePath), append(l.ids, label[strings.LastIndexByte(label, ' ')+1:])
		}
	}
}

// blobID returns "" if the commit has no such file, or if the listing has not been read.
func (l *listing) blobID(filePath string) string {
	if l.isRead.Load() {
		if at, found := slices.BinarySearch(l.paths, filePath); found {
			return l.ids[at]
		}
	}
	return ""
}
