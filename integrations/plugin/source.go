package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// Source is where a plugin was copied from.
type Source struct {
	// Address is a folder or a git URL.
	Address string `json:"address"`
	// Ref is a branch, tag or commit id. It makes a folder count as a git repository.
	Ref string `json:"ref,omitempty"`
	// Path is the plugin's folder below the address.
	Path string `json:"path,omitempty"`
	// Commit is what Ref stood for.
	Commit string `json:"commit,omitempty"`
}

func (s Source) String() string {
	text := s.Address
	if s.Path != "" {
		text += " (" + s.Path + ")"
	}
	if s.Commit != "" {
		text += fmt.Sprintf(" at %.12s", s.Commit)
	}
	return text
}

// copyTo returns the source as it is to be recorded.
func (s Source) copyTo(ctx context.Context, target, scratch string) (_ Source, err error) {
	info, missing := os.Stat(s.Address)
	isFolder := missing == nil && info.IsDir()
	if isFolder {
		if s.Address, err = filepath.Abs(s.Address); err != nil {
			return s, err
		}
	} else if !strings.Contains(s.Address, ":") {
		return s, fmt.Errorf("%s is neither a folder nor a git URL", s.Address)
	}
	top := s.Address
	if !isFolder || s.Ref != "" {
		top = filepath.Join(scratch, "checkout")
		if s.Commit, err = s.checkOut(ctx, top); err != nil {
			return s, err
		}
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return s, err
	}
	defer func() { _ = root.Close() }()
	if _, err := root.Stat(filepath.Join(s.Path, metadataFile)); err != nil {
		return s, fmt.Errorf("%s is no plugin: %w", s, err)
	}
	folder, err := fs.Sub(root.FS(), filepath.ToSlash(filepath.Clean(s.Path)))
	if err != nil {
		return s, err
	}
	return s, os.CopyFS(target, withoutHistory{folder})
}

func (s Source) checkOut(ctx context.Context, dir string) (commit string, err error) {
	if address, err := url.Parse(s.Address); err == nil && address.User != nil &&
		strings.HasPrefix(address.Scheme, "http") {
		return "", errors.New(
			"the URL would be recorded, so it must not hold a user or a token; use git's credential helper")
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	repo := git.Repo{Dir: dir, Env: []string{"GIT_DIR=" + dir + ".git", "GIT_WORK_TREE=" + dir}}
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--end-of-options", s.Address, cmp.Or(s.Ref, "HEAD")},
		{"checkout", "--quiet", "--detach", "FETCH_HEAD"},
		{"rev-parse", "HEAD"},
	} {
		if commit, err = repo.Output(ctx, args...); err != nil {
			return "", err
		}
	}
	return commit, nil
}

// withoutHistory hides .git, whose configuration may hold credentials.
type withoutHistory struct{ fs.FS }

func (w withoutHistory) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }), err
}

func (w withoutHistory) ReadLink(name string) (string, error) { return fs.ReadLink(w.FS, name) }

func (w withoutHistory) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.FS, name) }
