package change

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Parent is a commit whose issues are old: the merge base, or another parent of a merge.
type Parent struct {
	Side Side
	// Files are all that differ between it and the head, in order of path.
	Files []File
}

// addParent keeps in Files only those that differ from every parent, as no other can hold a new issue of its own.
func (c *Change) addParent(commit string, files []File) {
	sortFiles(files)
	differs := make(map[string]bool, len(files))
	for _, file := range files {
		differs[file.Name()] = true
	}
	if len(c.Parents) == 0 {
		c.Files = slices.Clone(files)
	}
	c.Files = slices.DeleteFunc(c.Files, func(file File) bool { return !differs[file.Name()] })
	c.Parents = append(c.Parents, Parent{Side: c.baseSnapshot(commit, files), Files: files})
}

// merging returns the commits that are being merged into HEAD.
func (c *Change) merging() (commits []string, err error) {
	first, err := c.resolveIfAny("MERGE_HEAD")
	if err != nil {
		return nil, err
	} else if first != "" {
		return c.mergeHeads(first)
	}
	// The pre-merge-commit hook runs before MERGE_HEAD is written, but git names the commits in variables.
	for _, variable := range append(os.Environ(), c.repo.Env...) {
		name, _, _ := strings.Cut(variable, "=")
		if id, found := strings.CutPrefix(name, "GITHEAD_"); found && len(id) >= sha1Digits {
			if id, err = c.resolveIfAny(id); err != nil {
				return nil, err
			} else if id != "" {
				commits = append(commits, id)
			}
		}
	}
	return commits, nil
}

// mergeHeads reads the file itself, because as a ref it names only the first commit of an octopus merge.
func (c *Change) mergeHeads(first string) ([]string, error) {
	name, err := c.repo.Output(c.ctx, "rev-parse", "--path-format=absolute", "--git-path", "MERGE_HEAD")
	if err != nil {
		return nil, err
	}
	listed, err := os.ReadFile(filepath.FromSlash(name))
	if errors.Is(err, fs.ErrNotExist) {
		return []string{first}, nil
	}
	return strings.Fields(string(listed)), err
}

// Contested returns a parent's versions of Files: those in which the head differs from every parent.
func (c *Change) Contested(parent Parent) []File {
	names := make(map[string]bool, len(c.Files))
	for _, file := range c.Files {
		names[file.Name()] = true
	}
	return slices.DeleteFunc(slices.Clone(parent.Files), func(file File) bool { return !names[file.Name()] })
}
