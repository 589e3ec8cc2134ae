package rule

import "github.com/vetdiff/vetdiff/review/source"

// Stored is a file as a thing in the repository, whatever its content: text, binary or too large to read.
type Stored struct {
	Path string
	// Size is in bytes. For a text file it is that of the decoded text.
	Size int64
	// Binary is the start of a binary file, up to MaxBinary bytes. It is not masked, so no finding may quote it.
	Binary []byte
	// Tree is the side that holds the file. It is nil for a file of an earlier commit.
	Tree source.Tree
}

// MaxBinary is how much of a binary file a rule sees.
const MaxBinary = 256 << 10
