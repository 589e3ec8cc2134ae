package change

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// maxNeighbours bounds the walk outside a repository, where the working directory may be a home folder.
const maxNeighbours = 20_000

// ErrTooManyNeighbours comes with a list of only the files that were asked for.
var ErrTooManyNeighbours = fmt.Errorf(
	"the working directory is no repository and holds over %d files, so only those asked for were searched",
	maxNeighbours)

// Paths lists the files that were asked for, and their neighbours: the rest of the repository or working directory.
func (d *disk) Paths() ([]string, error) {
	paths, err := d.neighbours()
	for _, file := range d.asked {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// findNeighbours tells the folder how to list itself.
func (d *disk) findNeighbours(ctx context.Context, repo git.Repo, inRepository bool) {
	d.neighbours = func() ([]string, error) {
		if !inRepository {
			return d.walk(".", nil)
		}
		listed, err := listWorkTree(ctx, git.Repo{Dir: d.root, Env: repo.Env}, "--cached", "--", ".")
		return slices.DeleteFunc(listed, func(filePath string) bool { return !d.isRegular(filePath) }), err
	}
}

// walk passes over hidden folders, and over those that it cannot read, as nobody asked for them.
func (d *disk) walk(dir string, paths []string) (_ []string, err error) {
	entries, _ := d.folder(dir)
	for name, mode := range entries {
		if mode.IsRegular() {
			paths = append(paths, path.Join(dir, name))
		} else if mode.IsDir() && !strings.HasPrefix(name, ".") {
			paths, err = d.walk(path.Join(dir, name), paths)
		}
		if err != nil || len(paths) > maxNeighbours {
			return nil, ErrTooManyNeighbours
		}
	}
	return paths, nil
}

// listWorkTree lists, from the root, the untracked files that git does not ignore and what else the arguments ask for.
func listWorkTree(ctx context.Context, repo git.Repo, args ...string) ([]string, error) {
	args = append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--full-name"}, args...)
	listing, warnings, err := repo.OutputAndWarnings(ctx, args...)
	// Git only warns of a folder that it cannot open, and leaves its files out.
	for line := range strings.Lines(warnings) {
		if problem := strings.TrimPrefix(line, "warning: "); strings.HasPrefix(problem, "could not open directory") {
			err = errors.Join(err, errors.New("git "+strings.TrimSpace(problem)))
		}
	}
	return splitFields(listing), err
}

func (c *Change) untracked() (files []File, err error) {
	listed, err := listWorkTree(c.ctx, c.repo, "--", ":/")
	onDisk := newDisk(c.Root)
	for _, filePath := range listed {
		if onDisk.isRegular(filePath) {
			files = append(files, File{Path: filePath})
		}
	}
	return files, err
}
