package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// One search reads no more than this, so that a huge repository costs neither the review's time nor its memory.
const (
	mostFilesSearched = 5000
	mostBytesSearched = 64 << 20
)

func (t *toolbox) entries(side source.Tree, dir string) []source.Entry {
	return slices.DeleteFunc(slices.Clone(side.List(dir)), func(entry source.Entry) bool {
		return t.change.Settings.withholds(path.Join(dir, entry.Name))
	})
}

// walk visits the text files at or below a path, those near the change first, until the page is full.
func (t *toolbox) walk(out *page, root string, visit func(*source.File)) {
	files, size := 0, 0
	for pending := []source.Entry{{Name: root, IsDir: true}, {Name: root}}; len(pending) > 0 && !out.full; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if files >= mostFilesSearched || size > mostBytesSearched || t.ctx.Err() != nil {
			out.add("(the search stopped after %d files; give a narrower path)", files)
			return
		}
		if next.IsDir {
			pending = append(pending, t.children(next.Name)...)
		} else if file := t.change.Tree.File(next.Name); file != nil {
			files, size = files+1, size+len(file.Text)
			visit(file)
		}
	}
}

// children returns a folder's entries with their whole paths, the one to visit first at the end.
func (t *toolbox) children(dir string) []source.Entry {
	var near, far []source.Entry
	for _, entry := range slices.Backward(t.entries(t.change.Tree, dir)) {
		if source.IsLibraryFolder(entry.Name) {
			continue
		}
		entry.Name = path.Join(dir, entry.Name)
		if !entry.IsDir || slices.ContainsFunc(t.change.Files, func(f ChangedFile) bool {
			return strings.HasPrefix(f.Head.Path, entry.Name+"/")
		}) {
			near = append(near, entry)
		} else {
			far = append(far, entry)
		}
	}
	return append(far, near...)
}
