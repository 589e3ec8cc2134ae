package history

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// version is a blob at a path, with the first commit that put it there.
type version struct {
	commit   int
	path, id string
	secrets  []*finding.Finding
}

// versions returns what the commits added, less what was checked at the head, and what
// they replaced from before the first commit. A blob counts anew at each path, which bears on its secrets.
func versions(changed *change.Change) (added, replaced []*version) {
	type placed struct{ id, path string }
	seen := map[placed]bool{}
	for _, file := range changed.Files {
		seen[placed{file.ID, file.Path}] = true
	}
	for i, commit := range changed.Commits {
		for _, file := range commit.Files {
			if old := (placed{file.OldID, file.OldPath}); old.id != "" && !seen[old] {
				seen[old], replaced = true, append(replaced, &version{commit: i, path: old.path, id: old.id})
			}
			if now := (placed{file.ID, file.Path}); now.id != "" && !seen[now] {
				if seen[now] = true; changed.Wants(now.path) {
					added = append(added, &version{commit: i, path: now.path, id: now.id})
				}
			}
		}
	}
	return added, replaced
}

// scanBlobs finds the secrets of each version. It reads each distinct blob once.
func (s Scanner) scanBlobs(ctx context.Context, versions []*version) {
	ids, versionsOf := inPackOrder(versions)
	s.Change.EachBlob(ids, s.Progress, func(i int, open change.Opener) {
		places := versionsOf[ids[i]]
		s.Ledger.Attempt(places[0].path, "", func() error { return s.scanBlob(ctx, open, places) })
	})
}

// inPackOrder lists blobs as git packs them, by path and newest first,
// so that each is one step from the last that git unpacked.
func inPackOrder(versions []*version) (ids []string, versionsOf map[string][]*version) {
	var paths []string
	idsAt, versionsOf := map[string][]string{}, map[string][]*version{}
	for _, v := range slices.Backward(versions) {
		if versionsOf[v.id] = append(versionsOf[v.id], v); len(versionsOf[v.id]) > 1 {
			continue
		}
		if idsAt[v.path] = append(idsAt[v.path], v.id); len(idsAt[v.path]) == 1 {
			paths = append(paths, v.path)
		}
	}
	for _, path := range paths {
		ids = append(ids, idsAt[path]...)
	}
	return ids, versionsOf
}

func (s Scanner) scanBlob(ctx context.Context, open change.Opener, places []*version) error {
	collect := func(v *version, doc *document.Document) {
		if len(v.secrets) <= finding.MaxPerFile {
			v.secrets = append(v.secrets, finding.Secrets(doc, s.Rules.Rule)...)
		}
	}
	// A blob too large to hold is scanned under its first path only.
	oldest := places[len(places)-1]
	saved, err := document.Saved(open, func(content io.Reader) error {
		visit := func(window *document.Document) { collect(oldest, window) }
		return document.Windows(ctx, s.Masker, oldest.path, content, visit)
	})
	if err != nil && !errors.Is(err, document.ErrBinary) && !errors.Is(err, document.ErrTooLarge) {
		return err
	}
	for _, v := range places {
		doc, notText := document.FromSaved(s.Masker, v.path, saved)
		if textless, isBinary := errors.AsType[*document.Textless](notText); isBinary {
			v.secrets = s.inBinary(rule.Stored{Path: v.path, Size: textless.Size, Binary: textless.Binary})
		} else if err == nil {
			collect(v, doc)
		}
		if v.secrets = finding.Distinct(v.secrets); len(v.secrets) > finding.MaxPerFile {
			s.Ledger.Fail(v.path, "", finding.ErrTooMany)
		}
	}
	return nil
}

// inBinary runs the rules for secrets that are whole files.
func (s Scanner) inBinary(stored rule.Stored) (found []*finding.Finding) {
	for _, pack := range s.Rules.Packs {
		for _, each := range pack.Rules {
			if each.CheckStored == nil || each.CWE != report.SecretCWE {
				continue
			}
			if f := finding.OfStored(each, stored); f != nil {
				found = append(found, f)
			}
		}
	}
	return found
}
