// Package atomicfile writes a file so that it is never seen half-written, and never lost to a full disk.
package atomicfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a file, with exactly that mode. If it fails, the file is untouched.
func Write(path string, content []byte, mode fs.FileMode) error {
	return write(path, content, func(draft *os.File) error { return errors.Join(draft.Chmod(mode), draft.Sync()) })
}

// Replace is Write for a regular file that must still hold expected. It keeps the file's mode and owner.
func Replace(path string, expected, content []byte) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	return write(path, content, func(draft *os.File) error {
		keepOwner(draft, info)
		if err := errors.Join(draft.Chmod(info.Mode()), draft.Sync()); err != nil {
			return err
		}
		current, err := os.ReadFile(path)
		if err == nil && (!bytes.Equal(current, expected) || !info.Mode().IsRegular()) {
			return errors.New("something else changed it meanwhile")
		}
		return err
	})
}

// write fills a draft beside the file, and renames it once finish has accepted it.
func write(path string, content []byte, finish func(draft *os.File) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".vetdiff-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if _, err = draft.Write(content); err == nil {
		err = finish(draft)
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
