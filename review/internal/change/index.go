package change

import (
	"bytes"
	"fmt"
	"strings"
)

// Store writes content to the repository as it is, and returns the blob's id.
func (c *Change) Store(content []byte) (id string, err error) {
	return c.repo.Pipe(c.ctx, bytes.NewReader(content), "hash-object", "-w", "--no-filters", "--stdin")
}

// Restage gives staged files other blobs, by path: all in one step, or none. Each keeps its mode.
func (c *Change) Restage(blobs map[string]string) error {
	listing, err := c.repo.Output(c.ctx, "ls-files", "-z", "--stage", "--full-name", "--", ":/")
	if err != nil {
		return err
	}
	var entries strings.Builder
	for _, entry := range splitFields(listing) {
		// An entry is "MODE ID STAGE\tPATH".
		label, filePath, _ := strings.Cut(entry, "\t")
		if words := strings.Fields(label); blobs[filePath] != "" {
			if words[1] != c.Head.BlobID(filePath) {
				return fmt.Errorf("%s was staged again meanwhile; nothing was changed", filePath)
			}
			fmt.Fprintf(&entries, "%s %s\t%s\x00", words[0], blobs[filePath], filePath)
		}
	}
	_, err = c.repo.Pipe(c.ctx, strings.NewReader(entries.String()), "update-index", "-z", "--index-info")
	return err
}

// WorkTree returns the files on disk. It sets Root if the head is the index.
func (c *Change) WorkTree() (_ Side, err error) {
	if scanned, isScan := c.Head.(*disk); isScan {
		return scanned, nil
	}
	if c.Root == "" {
		c.Root, err = c.repo.Root(c.ctx)
	}
	return newDisk(c.Root), err
}
