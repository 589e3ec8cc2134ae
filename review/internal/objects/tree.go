package objects

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"sync"
)

// Tree is a tree object as git stores it.
type Tree struct {
	ID   string
	Data []byte
}

// Tree reads a tree once, by its id or as "COMMIT^{tree}".
func (s *Store) Tree(name string) (Tree, error) {
	cell, _ := s.trees.LoadOrStore(name, sync.OnceValues(func() (tree Tree, err error) {
		err = s.Stream(name, func(header Header, content io.Reader) error {
			tree = Tree{header.ID, make([]byte, header.Size)}
			_, err := io.ReadFull(content, tree.Data)
			return err
		})
		return tree, err
	}))
	return cell.(func() (Tree, error))()
}

// Entry is one name in a tree.
type Entry struct{ Mode, ID string }

// IsDir reports whether the entry is another tree.
func (e Entry) IsDir() bool { return e.Mode == "40000" }

// Entries lists a tree once, however many commits hold it.
func (s *Store) Entries(tree Tree) (map[string]Entry, error) {
	cell, _ := s.entries.LoadOrStore(tree.ID, sync.OnceValues(tree.decode))
	return cell.(func() (map[string]Entry, error))()
}

// decode also knows SHA-256 ids, unlike go-git's decoder.
func (t Tree) decode() (map[string]Entry, error) {
	idSize := len(t.ID) / 2
	entries := map[string]Entry{}
	for rest := t.Data; len(rest) > 0; {
		label, after, _ := bytes.Cut(rest, []byte{0})
		mode, name, found := bytes.Cut(label, []byte(" "))
		if !found || len(after) < idSize {
			return nil, fmt.Errorf("tree %s is corrupt", t.ID)
		}
		entries[string(name)] = Entry{string(bytes.TrimLeft(mode, "0")), hex.EncodeToString(after[:idSize])}
		rest = after[idSize:]
	}
	return entries, nil
}
