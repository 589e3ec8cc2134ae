package change

import (
	"context"
	"io"

	"github.com/vetdiff/vetdiff/review/git"
)

// Surroundings has no files of its own. Its head is the repository, or outside one the working directory.
func Surroundings(ctx context.Context, repo git.Repo) (*Change, error) {
	here, err := locate(ctx, repo, ".")
	if err != nil {
		return nil, err
	}
	root, _, err := findRoot(ctx, repo, []argument{here})
	return &Change{Head: newDisk(root)}, err
}

// Stream is one file that can be read once, among its Surroundings.
func Stream(ctx context.Context, repo git.Repo, name string, content io.Reader) (*Change, error) {
	c, err := Surroundings(ctx, repo)
	if err != nil {
		return nil, err
	}
	c.Compared.Description, c.Files, c.Head = name, []File{{Path: name}}, streamSide{c.Head, name, content}
	return c, nil
}

type streamSide struct {
	Side
	name    string
	content io.Reader
}

func (s streamSide) Read(filePath string, consume Consumer) error {
	if filePath == s.name {
		return consume(-1, s.content)
	}
	return s.Side.Read(filePath, consume)
}
