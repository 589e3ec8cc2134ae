package source

// Alone returns a tree that holds only one file, for an analysis that must not see any other.
func Alone(file *File) Tree { return &alone{file: file} }

type alone struct {
	file *File
	memo Memo
}

func (a *alone) File(path string) *File {
	if path != a.file.Path {
		return nil
	}
	return a.file
}

func (a *alone) Borrow(path string, use func(*File)) {
	if path == a.file.Path {
		use(a.file)
	}
}

// List is empty, so that no import leads back to the file.
func (a *alone) List(string) []Entry                  { return nil }
func (a *alone) Paths() []string                      { return []string{a.file.Path} }
func (a *alone) Mentioning(string, []string) []string { return a.Paths() }
func (a *alone) Memo() *Memo                          { return &a.memo }
