package ignorefile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// Append adds entries to the file in a folder, in that file's encoding. Those that it has are left out.
func Append(dir string, entries ...Entry) error {
	if dir == "" {
		dir = "."
	}
	// A link that a repository put in the file's place must not lead the write out of it.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := root.OpenFile(Name, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(appendTo(file, entries), file.Close())
}

func appendTo(file *os.File, entries []Entry) error {
	saved, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	text := textfile.Decode(saved)
	present, err := Parse(text)
	if err != nil {
		return err
	}
	var lines []byte
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines = []byte("\n")
	}
	has := map[Entry]bool{}
	for i, entry := range slices.Concat(present, entries) {
		key := Entry{Fingerprint: entry.Fingerprint, Path: entry.Path}
		if i >= len(present) && !has[key] {
			lines = append(lines, entry.String()+"\n"...)
		}
		has[key] = true
	}
	if bytes.IndexByte(saved, '\r') >= 0 {
		lines = bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n"))
	}
	_, _, encoding := textfile.Split(saved)
	if lines, err = encoding.NewEncoder().Bytes(lines); err != nil {
		return err
	}
	if _, err := file.Write(lines); err != nil {
		// Half a line, as a full disk leaves, would make the whole file unreadable.
		return errors.Join(err, file.Truncate(int64(len(saved))))
	}
	return nil
}
