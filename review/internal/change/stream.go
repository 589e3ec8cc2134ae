package change

import (
	"bytes"
	"context"
	"io"
	"sync"

	"github.com/vetdiff/vetdiff/review/git"
)

// Surroundings has no files of its own. Its head is the repository, or outside one the working directory.
func Surroundings(ctx context.Context, repo git.Repo) (*Change, error) {
	here, err := locate(ctx, repo, ".")
	if err != nil {
		return nil, err
	}
	root, inRepository, err := findRoot(ctx, repo, []argument{here})
	onDisk := newDisk(root)
	onDisk.findNeighbours(ctx, repo, inRepository)
	return &Change{Head: onDisk}, err
}

// Stream is one file among its Surroundings. Up to rereadable bytes of it can be read more than once.
func Stream(ctx context.Context, repo git.Repo, name string, content io.Reader, rereadable int64) (*Change, error) {
	c, err := Surroundings(ctx, repo)
	if err != nil {
		return nil, err
	}
	opening := sync.OnceValues(func() ([]byte, error) { return io.ReadAll(io.LimitReader(content, rereadable)) })
	c.Compared.Description, c.Files = name, []File{{Path: name}}
	c.Head.(*disk).asked = c.Files
	c.Head = streamSide{c.Head, name, opening, content}
	return c, nil
}

type streamSide struct {
	Side
	name    string
	opening func() ([]byte, error)
	rest    io.Reader
}

func (s streamSide) Read(filePath string, consume Consumer) error {
	if filePath != s.name {
		return s.Side.Read(filePath, consume)
	}
	opening, err := s.opening()
	if err != nil {
		return err
	}
	return consume(-1, io.MultiReader(bytes.NewReader(opening), s.rest))
}

func (s streamSide) Scan(ctx context.Context, paths []string, visit func(int, Opener)) {
	scanOneByOne(ctx, s, paths, visit)
}
