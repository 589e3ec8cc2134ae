package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Outcome lists files by their paths below the output folder.
type Outcome struct {
	Created []string `json:"created" jsonschema:"The new files, or in a dry run those that would be written."`
	Skipped []string `json:"skipped" jsonschema:"Files that exist already, and were left as they were."`
}

// Write saves files below a folder. It replaces none, and follows no link below that folder.
func Write(dir string, files []File, dryRun bool) (Outcome, error) {
	outcome := Outcome{Created: []string{}, Skipped: []string{}}
	var fresh []File
	for _, file := range files {
		if exists, err := inspect(dir, file.Path); err != nil {
			return outcome, err
		} else if exists {
			outcome.Skipped = append(outcome.Skipped, file.Path)
		} else {
			fresh = append(fresh, file)
		}
	}
	for _, file := range fresh {
		if !dryRun {
			if err := create(dir, file); err != nil {
				return outcome, err
			}
		}
		outcome.Created = append(outcome.Created, file.Path)
	}
	return outcome, nil
}

// InGitFolder reports whether a path leads through .git, where a new file could be a hook that runs.
func InGitFolder(name string) bool {
	// Windows ignores dots and spaces at the end of a name, and has short names.
	return slices.ContainsFunc(strings.Split(strings.ToLower(filepath.ToSlash(name)), "/"), func(part string) bool {
		return strings.TrimRight(part, ". ") == ".git" || part == "git~1"
	})
}

func inspect(dir, name string) (exists bool, err error) {
	if InGitFolder(name) {
		return false, fmt.Errorf("%s would be written into .git", name)
	}
	at := ""
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		info, err := os.Lstat(filepath.Join(dir, at))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return false, nil
		case err != nil:
			return false, err
		case at != name && !info.IsDir():
			return false, fmt.Errorf("%s cannot be written, because %s is a link or a file", name, at)
		}
	}
	return true, nil
}

func create(dir string, file File) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if file.Executable {
		mode = 0o755
	}
	created, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = created.Write(file.Content)
	if err = errors.Join(err, created.Close()); err != nil {
		// Half a file would be skipped the next time.
		return errors.Join(err, root.Remove(file.Path))
	}
	return nil
}
