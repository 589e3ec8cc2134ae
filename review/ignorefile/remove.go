package ignorefile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/atomicfile"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// Remove drops some entries, whatever their reasons, from the file in a folder. All other lines stay as they are.
func Remove(dir string, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	unwanted := map[Entry]bool{}
	for _, entry := range entries {
		unwanted[Entry{Fingerprint: entry.Fingerprint, Path: entry.Path}] = true
	}
	location := filepath.Join(dir, Name)
	saved, err := os.ReadFile(location)
	if err != nil {
		return err
	}
	mark, body, encoding := textfile.Split(saved)
	if body, err = encoding.NewDecoder().Bytes(body); err != nil {
		return err
	}
	var kept []byte
	for line := range strings.Lines(string(body)) {
		held, _ := Parse([]byte(line)) // A line that is no entry stays.
		if len(held) != 1 || !unwanted[Entry{Fingerprint: held[0].Fingerprint, Path: held[0].Path}] {
			kept = append(kept, line...)
		}
	}
	if kept, err = encoding.NewEncoder().Bytes(kept); err != nil {
		return err
	}
	return atomicfile.Replace(location, saved, slices.Concat(mark, kept))
}
