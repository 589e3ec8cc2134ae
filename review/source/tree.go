package source

// Tree is a lazy, memoised view of one side of the change. It is safe for concurrent use.
// A read that fails looks like a missing file here, and makes the review incomplete.
type Tree interface {
	// File returns the masked text file at a slash-separated path from the root, or nil.
	File(path string) *File
	// List returns a folder's entries in order of name. The root is ".".
	List(dir string) []Entry
	// Memo holds what rules have worked out about this tree.
	Memo() *Memo
}

// Entry is a file or folder of a Tree.
type Entry struct {
	Name  string
	IsDir bool
}
