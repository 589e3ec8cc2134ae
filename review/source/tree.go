package source

import "slices"

// Tree is a lazy, memoised view of one side of the change. It is safe for concurrent use.
// A read that fails looks like a missing file here, and makes the review incomplete.
//
// Where both sides hold the same content at a path, they share one File. So keep in a File's Memo
// only what follows from that file alone, or make the tree a part of the key.
type Tree interface {
	// File returns the masked text file at a slash-separated path from the root, or nil.
	// The file stays in memory until the review ends.
	File(path string) *File
	// Borrow calls use with the same file, or not at all if there is none. Afterwards the file and its
	// parse may be forgotten, so that reading a whole program takes little memory.
	Borrow(path string, use func(*File))
	// List returns a folder's entries in order of name. The root is ".".
	List(dir string) []Entry
	// Paths returns all files in order, less those in a work tree that git ignores. Do not change the list.
	Paths() []string
	// Mentioning returns those among some of Paths that may hold a name as a whole word. The phrase is the name, or
	// a word that declares it and the name, as in "def total". That word is one for which Declares or DeclaresLater
	// holds, or ")" for a Go method. It misses no file, and a few of them may lack the phrase.
	// Each file is read only for the first phrase.
	Mentioning(phrase string, among []string) []string
	// Memo holds what rules have worked out about this tree.
	Memo() *Memo
}

// MentioningAfter lists those of some files in which a name may follow one of some words that declare it.
func MentioningAfter(tree Tree, name string, among []string, keywords ...string) (files []string) {
	if name == "" || !IsNamePart(name[0]) {
		return slices.Clone(among)
	}
	for _, keyword := range keywords {
		files = append(files, tree.Mentioning(keyword+" "+name, among)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Entry is a file or folder of a Tree.
type Entry struct {
	Name  string
	IsDir bool
}
