// Package modules finds the file that an import names, within the reviewed tree.
// Each function returns "" for what lies outside it.
package modules

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// projectDepth is how far below the root the projects of a monorepo are looked for.
const projectDepth = 3

type entriesKey string

func entry(tree source.Tree, name string) (source.Entry, bool) {
	if name = path.Clean(name); name == "." {
		return source.Entry{IsDir: true}, true
	}
	if strings.HasPrefix(name, "../") || name == ".." || path.IsAbs(name) {
		return source.Entry{}, false
	}
	dir, base := path.Split(name)
	entries := source.Remember(tree.Memo(), entriesKey(dir), func() []source.Entry {
		if !IsDir(tree, path.Clean(dir)) {
			return nil
		}
		return tree.List(path.Clean(dir))
	})
	at, found := slices.BinarySearchFunc(entries, base, func(e source.Entry, base string) int {
		return strings.Compare(e.Name, base)
	})
	if !found {
		return source.Entry{}, false
	}
	return entries[at], true
}

// IsDir reports whether a path is a folder.
func IsDir(tree source.Tree, name string) bool {
	e, found := entry(tree, name)
	return found && e.IsDir
}

// FirstFile returns the first of some paths that is a file.
func FirstFile(tree source.Tree, names ...string) string {
	for _, name := range names {
		if e, found := entry(tree, name); found && !e.IsDir {
			return name
		}
	}
	return ""
}

// Beside returns the file at a path relative to another file.
func Beside(tree source.Tree, from, name string) string {
	return FirstFile(tree, path.Join(path.Dir(from), name))
}

// Ancestors yields the folders above a file, nearest first.
func Ancestors(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := path.Dir(file); yield(dir) && dir != "." && dir != "/"; dir = path.Dir(dir) {
		}
	}
}

// Nearest finds a file with one of some names in the folders above another.
func Nearest(tree source.Tree, from string, names ...string) *source.File {
	for dir := range Ancestors(from) {
		for _, name := range names {
			if found := FirstFile(tree, path.Join(dir, name)); found != "" {
				return tree.File(found)
			}
		}
	}
	return nil
}

type projectsKey struct{ markers string }

// projectFiles lists the files that have one of some names that mark a project, such as "go.mod". The highest come
// first.
func projectFiles(tree source.Tree, markers ...string) []string {
	return source.Remember(tree.Memo(), projectsKey{strings.Join(markers, " ")}, func() (files []string) {
		holdsNoProject := func(folder string) bool {
			return strings.HasPrefix(folder, ".") ||
				slices.Contains([]string{"node_modules", "vendor", "src", "testdata"}, folder)
		}
		for _, file := range tree.Paths() {
			if !slices.Contains(markers, path.Base(file)) {
				continue
			}
			folders := strings.Split(file, "/")
			if folders = folders[:len(folders)-1]; len(folders) <= projectDepth &&
				!slices.ContainsFunc(folders, holdsNoProject) {
				files = append(files, file)
			}
		}
		slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		return files
	})
}
