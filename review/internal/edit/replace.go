package edit

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
)

// Replace swaps a file's content in one step and keeps its mode. If it fails, the file is untouched.
func Replace(path string, expected, content []byte) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".vetdiff-fix-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(content)
	keepOwner(temporary, info)
	if err = errors.Join(err, temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	if current, err := os.ReadFile(path); err != nil {
		return err
	} else if !bytes.Equal(current, expected) || !info.Mode().IsRegular() {
		return errors.New("something else changed it meanwhile")
	}
	return os.Rename(temporary.Name(), path)
}
