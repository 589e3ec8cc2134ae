package change

import (
	"fmt"
	"io"
	"path"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"github.com/vetdiff/vetdiff/review/internal/objects"
)

const (
	sha1Digits = 40
	// Looking for edited renames compares every added file with every deleted one. Past this
	// number of either, git does it, which is worth a process then.
	maxRenameCandidates = 16
	maxRenameBytes      = 256 << 10
	renameSimilarity    = 50
	maxTreeDepth        = 2048
)

// diffCommits lists the files that differ. An empty base is the empty tree.
func (c *Change) diffCommits(base, head string) ([]File, error) {
	if len(head) != sha1Digits { // go-git cannot hold a SHA-256 id.
		if base == "" {
			var err error
			if base, err = c.repo.Output(c.ctx, "hash-object", "-t", "tree", "--stdin"); err != nil {
				return nil, err
			}
		}
		return c.rawDiff(base, head)
	}
	differ := treeDiffer{storage: &storage{store: c.store, blobs: map[plumbing.Hash]plumbing.EncodedObject{}}}
	var roots [2]plumbing.Hash
	for i, commit := range []string{base, head} {
		if commit != "" {
			tree, err := c.store.Tree(commit + "^{tree}")
			if err != nil {
				return nil, err
			}
			roots[i] = plumbing.NewHash(tree.ID)
		}
	}
	if err := differ.walk("", roots[0], roots[1], 0); err != nil {
		return nil, err
	}
	if differ.hasManyRenameCandidates() {
		return c.rawDiff(base, head)
	}
	changes, err := object.DetectRenames(differ.changes, &object.DiffTreeOptions{
		DetectRenames: true, RenameScore: renameSimilarity, RenameLimit: maxRenameCandidates,
	})
	if err != nil {
		return nil, err
	}
	files := make([]File, len(changes))
	for i, change := range changes {
		files[i].OldPath, files[i].OldID = pathAndID(change.From)
		files[i].Path, files[i].ID = pathAndID(change.To)
	}
	return files, nil
}

func pathAndID(entry object.ChangeEntry) (string, string) {
	if entry.Name == "" {
		return "", ""
	}
	return entry.Name, entry.TreeEntry.Hash.String()
}

// treeDiffer opens only the subtrees that differ. go-git's own walker opens their
// siblings too, and takes an unreadable subtree for the end of the tree.
type treeDiffer struct {
	storage *storage
	changes object.Changes
}

func (d *treeDiffer) hasManyRenameCandidates() bool {
	added, deleted := 0, 0
	for _, change := range d.changes {
		if change.From.Name == "" {
			added++
		} else if change.To.Name == "" {
			deleted++
		}
	}
	return min(added, deleted) > 0 && max(added, deleted) > maxRenameCandidates
}

func (d *treeDiffer) walk(dir string, from, to plumbing.Hash, depth int) error {
	if from == to {
		return nil
	}
	if depth > maxTreeDepth {
		return fmt.Errorf("folders are nested past the limit of %d", maxTreeDepth)
	}
	type versions struct {
		files   [2]object.ChangeEntry
		folders [2]plumbing.Hash
	}
	var names []string
	byName := map[string]*versions{}
	for side, id := range []plumbing.Hash{from, to} {
		if id.IsZero() {
			continue
		}
		tree, err := object.GetTree(d.storage, id)
		if err != nil {
			return fmt.Errorf("folder %q: %w", dir, err)
		}
		for _, entry := range tree.Entries {
			if byName[entry.Name] == nil {
				byName[entry.Name], names = &versions{}, append(names, entry.Name)
			}
			if entry.Mode == filemode.Dir {
				byName[entry.Name].folders[side] = entry.Hash
			} else if entry.Mode.IsFile() && entry.Mode != filemode.Symlink {
				entry.Mode = filemode.Regular
				byName[entry.Name].files[side] = object.ChangeEntry{
					Name: path.Join(dir, entry.Name), Tree: tree, TreeEntry: entry,
				}
			}
		}
	}
	for _, name := range names {
		v := byName[name]
		if v.files[0].TreeEntry.Hash != v.files[1].TreeEntry.Hash {
			d.changes = append(d.changes, &object.Change{From: v.files[0], To: v.files[1]})
		}
		if err := d.walk(path.Join(dir, name), v.folders[0], v.folders[1], depth+1); err != nil {
			return err
		}
	}
	return nil
}

// storage gives go-git the objects that git reads. Diffing calls no other method.
type storage struct {
	storer.EncodedObjectStorer
	store *objects.Store
	blobs map[plumbing.Hash]plumbing.EncodedObject
}

func (s *storage) EncodedObject(kind plumbing.ObjectType, id plumbing.Hash) (plumbing.EncodedObject, error) {
	if blob, found := s.blobs[id]; found {
		return blob, nil
	}
	found := &knownObject{id: id}
	found.SetType(kind)
	if kind == plumbing.TreeObject {
		tree, err := s.store.Tree(id.String())
		if err == nil {
			_, err = found.Write(tree.Data)
		}
		return found, err
	}
	s.blobs[id] = found
	return found, readBlob(s.store, id.String(), func(_ int64, content io.Reader) error {
		_, err := io.Copy(found, io.LimitReader(content, maxRenameBytes))
		return err
	})
}

// knownObject spares go-git from hashing content whose id is known.
type knownObject struct {
	plumbing.MemoryObject
	id plumbing.Hash
}

func (o *knownObject) Hash() plumbing.Hash { return o.id }
