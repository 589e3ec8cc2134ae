package change

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
)

// argument is a path that the user named, with the links above it resolved.
type argument struct {
	native string
	isDir  bool
}

func (a argument) folder() string {
	if a.isDir {
		return a.native
	}
	return filepath.Dir(a.native)
}

// Files is whole files on disk. In a repository, ignored files that are not tracked are left out unless named.
func Files(ctx context.Context, repo git.Repo, paths []string) (*Change, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	arguments := make([]argument, len(paths))
	for i, given := range paths {
		var err error
		if arguments[i], err = locate(ctx, repo, given); err != nil {
			return nil, err
		}
	}
	root, inRepository, err := findRoot(ctx, repo, arguments)
	if err != nil {
		return nil, err
	}
	onDisk := newDisk(root)
	c := &Change{ctx: ctx, repo: git.Repo{Dir: root, Env: repo.Env}, Root: root, Head: onDisk}
	c.Compared.Description = "the files of " + strings.Join(paths, ", ")
	for _, named := range arguments {
		onDisk.entrances[relative(root, named.folder())] = true
	}
	for _, named := range arguments {
		if err := c.addArgument(onDisk, named, inRepository); err != nil {
			return nil, err
		}
	}
	sortFiles(c.Files)
	c.Files = slices.Compact(c.Files)
	onDisk.asked = c.Files
	onDisk.findNeighbours(ctx, repo, inRepository)
	return c, nil
}

func locate(ctx context.Context, repo git.Repo, given string) (argument, error) {
	if !filepath.IsAbs(given) {
		given = filepath.Join(repo.Dir, given)
	}
	native, err := filepath.Abs(given)
	if err != nil {
		return argument{}, err
	}
	if _, err := os.Lstat(native); errors.Is(err, fs.ErrNotExist) {
		return argument{}, fmt.Errorf("%s does not exist; check its spelling", given)
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(native))
	named := argument{native: filepath.Join(folder, filepath.Base(native))}
	if info, missing := os.Stat(native); err != nil || missing != nil || !info.IsDir() {
		return named, err
	}
	target, err := filepath.EvalSymlinks(native)
	// A repository's own link must not lead out of it, even when `*` names it.
	if target != named.native && given != filepath.Clean(repo.Dir) {
		if root, err := (git.Repo{Dir: folder, Env: repo.Env}).Root(ctx); err == nil &&
			!filepath.IsLocal(relative(root, target)) {
			return named, nil
		}
	}
	return argument{target, true}, err
}

// findRoot returns the repository that holds all the arguments, or else the working directory.
func findRoot(ctx context.Context, repo git.Repo, arguments []argument) (root string, inRepository bool, err error) {
	root, err = git.Repo{Dir: arguments[0].folder(), Env: repo.Env}.Root(ctx)
	outside := func(a argument) bool { return !filepath.IsLocal(relative(root, a.native)) }
	if err == nil && !slices.ContainsFunc(arguments, outside) {
		return filepath.FromSlash(root), true, nil
	}
	here, err := locate(ctx, repo, ".")
	return here.native, false, err
}

func (c *Change) addArgument(onDisk *disk, named argument, inRepository bool) error {
	start := relative(c.Root, named.native)
	if !named.isDir {
		return c.addFile(onDisk, start)
	}
	var listed []string
	if inRepository {
		var err error
		if listed, err = listWorkTree(c.ctx, c.repo, "--cached", "--", ":(literal)"+start); err != nil {
			return err
		}
	}
	if len(listed) == 0 {
		return c.addFolder(onDisk, start)
	}
	for _, filePath := range listed {
		if err := c.addFile(onDisk, path.Clean(filePath)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) addFolder(onDisk *disk, dir string) error {
	entries, err := onDisk.folder(dir)
	for name, mode := range entries {
		if err != nil {
			break
		} else if mode.IsDir() {
			err = c.addFolder(onDisk, path.Join(dir, name))
		} else {
			err = c.addFile(onDisk, path.Join(dir, name))
		}
	}
	return err
}

func (c *Change) addFile(onDisk *disk, filePath string) error {
	mode, err := onDisk.typeOf(filePath)
	switch {
	case errors.Is(err, fs.ErrNotExist): // Tracked, but deleted or not checked out.
	case err != nil:
		return err
	case mode.IsRegular():
		c.Files = append(c.Files, File{Path: filePath})
	case mode.IsDir():
		c.Skipped = append(c.Skipped, report.Skipped{Path: filePath, Reason: "another repository"})
	default:
		c.Skipped = append(c.Skipped, report.Skipped{Path: filePath, Reason: "link or special file"})
	}
	return nil
}
