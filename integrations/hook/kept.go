package hook

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An earlier hook that cannot be edited is kept aside, with keptSuffix added to its name. But many hooks choose their
// work by their own name, and find their parts by their own folder. So the hooks' folder gets a mirror beside it:
// a folder of links, in which the kept hook has its old name, its old neighbours and its old depth.
//
//	hooks/pre-commit                  the review, which then runs the mirror's pre-commit
//	hooks/pre-commit.before-vetdiff   the earlier hook
//	hooks.before-vetdiff/pre-commit   a link to the earlier hook
//	hooks.before-vetdiff/checks.d     a link to hooks/checks.d
const keptSuffix = ".before-vetdiff"

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (h hookFile) hasKept() bool { return exists(h.path + keptSuffix) }

// aliases lists the other hooks that are links to this one.
func (h hookFile) aliases() (names []string) {
	dir := filepath.Dir(h.path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		target, err := os.Readlink(filepath.Join(dir, entry.Name()))
		if err == nil && (target == h.path || filepath.Join(dir, target) == h.path) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// updateMirror makes the mirror match the hooks' folder, or removes it if no hook is kept aside.
// Where links cannot be made, as on Windows, the kept hook runs under its longer name.
func (h hookFile) updateMirror() {
	dir := filepath.Dir(h.path)
	mirror := dir + keptSuffix
	stale, _ := os.ReadDir(mirror)
	for _, entry := range stale {
		if entry.Type() == fs.ModeSymlink || entry.Name() == ".gitignore" {
			_ = os.Remove(filepath.Join(mirror, entry.Name()))
		}
	}
	_ = os.Remove(mirror)

	entries, _ := os.ReadDir(dir)
	isKept := func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), keptSuffix) }
	if !slices.ContainsFunc(entries, isKept) || os.MkdirAll(mirror, 0o755) != nil {
		return
	}
	// Under core.hooksPath the mirror may lie in the work tree.
	_ = os.WriteFile(filepath.Join(mirror, ".gitignore"), []byte("*\n"), 0o644)
	for _, entry := range entries {
		if exists(filepath.Join(dir, entry.Name()+keptSuffix)) {
			continue
		}
		// A link is copied as it is, so that `readlink "$0"` answers as before.
		target, err := os.Readlink(filepath.Join(dir, entry.Name()))
		if err != nil {
			target = filepath.Join("..", filepath.Base(dir), entry.Name())
		}
		_ = os.Symlink(target, filepath.Join(mirror, strings.TrimSuffix(entry.Name(), keptSuffix)))
	}
}
