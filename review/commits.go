package review

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/change"
)

const historyHelp = "History keeps it: rotate it, then rewrite the commit or dismiss this with `vetdiff ignore`"

// version is a file's content at the commit that first had it.
type version struct {
	commit   int
	path, id string
}

// secretsInCommits finds the secrets that the commits brought in and that the head does not account for.
// Each distinct blob is read once, and each value is reported once, at its first commit.
func (r *run) secretsInCommits(atHead []*finding) (leaked []*finding) {
	commits := r.change.Commits
	if !r.rules.detects || len(commits) == 0 {
		return nil
	}
	added, replaced := r.versions()
	found := make([][]*finding, len(commits))
	for i, secrets := range r.scanVersions(added) {
		found[added[i].commit] = append(found[added[i].commit], secrets...)
	}
	forEach(r, commits, func(i int, commit change.Commit) {
		r.attempt("", "", func() error {
			found[i] = append(found[i], distinct(r.secretFindings(r.newDocument("", []byte(commit.Message)), nil))...)
			return nil
		})
	})

	settled := map[[sha256.Size]byte]bool{}
	for _, f := range atHead {
		settled[f.code] = true
	}
	// A value is reported where it is most severe, and a comment that dismisses it anywhere dismisses it.
	first := map[[sha256.Size]byte]*finding{}
	for i, secrets := range found {
		for _, f := range secrets {
			f.Commit = commits[i].ID
			switch earlier := first[f.code]; {
			case settled[f.code]:
			case earlier == nil || f.Severity > earlier.Severity:
				first[f.code] = f
			case earlier.Path == f.Path:
				earlier.dismissal = cmp.Or(earlier.dismissal, f.dismissal)
			}
		}
	}
	if len(first) > 0 {
		for _, f := range slices.Concat(r.scanVersions(replaced)...) {
			delete(first, f.code)
		}
	}
	for _, f := range first {
		f.Help = strings.TrimLeft(strings.TrimSuffix(f.Help, ".")+". "+historyHelp, ". ")
		leaked = append(leaked, f)
	}
	return leaked
}

// versions returns the blobs that the commits added, less those checked at the head,
// and the blobs from before the first commit that they replaced.
func (r *run) versions() (added, replaced []version) {
	seen := map[string]bool{"": true}
	for _, file := range r.change.Files {
		seen[file.ID] = true
	}
	for i, commit := range r.change.Commits {
		for _, file := range commit.Files {
			if !seen[file.OldID] {
				seen[file.OldID], replaced = true, append(replaced, version{i, file.OldPath, file.OldID})
			}
			if !seen[file.ID] {
				seen[file.ID] = true
				if r.change.Wants(file.Path) {
					added = append(added, version{i, file.Path, file.ID})
				}
			}
		}
	}
	return added, replaced
}

// scanVersions returns the secrets of each version.
func (r *run) scanVersions(versions []version) [][]*finding {
	const versionsPerReader = 200
	readers := make(chan change.Blobs, runtime.GOMAXPROCS(0)+1)
	readers <- r.change.Blobs()
	for len(readers) < min(cap(readers), len(versions)/versionsPerReader) {
		reader, stop, err := r.change.MoreBlobs()
		if err != nil {
			break // One reader is enough, only slower.
		}
		defer stop()
		readers <- reader
	}
	found := make([][]*finding, len(versions))
	forEach(r, byPath(versions), func(_ int, batch []int) {
		reader := <-readers
		defer func() { readers <- reader }()
		for _, i := range batch {
			r.attempt(versions[i].path, "", func() (err error) {
				found[i], err = r.scanVersion(reader, versions[i])
				return err
			})
		}
	})
	return found
}

// byPath groups versions as git packs them, newest first, so that each is one step from the last that git unpacked.
func byPath(versions []version) (batches [][]int) {
	position := map[string]int{}
	for i, v := range slices.Backward(versions) {
		key := v.path
		if _, found := position[key]; !found {
			position[key], batches = len(batches), append(batches, nil)
		}
		batches[position[key]] = append(batches[position[key]], i)
	}
	return batches
}

func (r *run) scanVersion(reader change.Blobs, v version) (found []*finding, err error) {
	open := func(consume change.Consumer) error { return reader.Read(v.id, consume) }
	collect := func(doc *document) {
		if len(found) <= maxIssuesPerFile {
			found = append(found, r.secretFindings(doc, nil)...)
		}
	}
	doc, err := r.readDocument(v.path, open, func(content io.Reader) error { return r.readWindows(v.path, content, collect) })
	switch {
	case err == nil:
		collect(doc)
	case errors.Is(err, errBinary) || errors.Is(err, errTooLarge):
		err = nil
	}
	if len(found) > maxIssuesPerFile {
		err = errTooManyIssues
	}
	return distinct(found), err
}
