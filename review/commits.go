package review

import (
	"cmp"
	"crypto/sha256"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/change"
)

const historyHelp = "History keeps it: rotate it, then rewrite the commit or dismiss this with `vetdiff ignore`"

// secretsInCommits finds the secrets that the commits brought in and that the head does not account for.
// Each distinct blob is read once, and each value is reported once, at its first commit.
func (r *run) secretsInCommits(atHead []*finding) (leaked []*finding) {
	commits := r.change.Commits
	if !r.rules.detects || len(commits) == 0 {
		return nil
	}
	added, replaced := r.versions()
	found := make([][]*finding, len(commits))
	r.scanBlobs(added)
	for _, v := range added {
		found[v.commit] = append(found[v.commit], v.secrets...)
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
			case earlier == nil || r.severityOf(f) > r.severityOf(earlier):
				first[f.code] = f
			case earlier.Path == f.Path:
				earlier.dismissal = cmp.Or(earlier.dismissal, f.dismissal)
			}
		}
	}
	if len(first) > 0 {
		r.scanBlobs(replaced)
		for _, v := range replaced {
			for _, f := range v.secrets {
				delete(first, f.code)
			}
		}
	}
	for _, f := range first {
		f.Help = strings.TrimLeft(strings.TrimSuffix(f.Help, ".")+". "+historyHelp, ". ")
		leaked = append(leaked, f)
	}
	return leaked
}

// versions returns what the commits added, less what was checked at the head, and what
// they replaced from before the first commit. A blob counts anew at each path, which bears on its secrets.
func (r *run) versions() (added, replaced []*version) {
	type placed struct{ id, path string }
	seen := map[placed]bool{}
	for _, file := range r.change.Files {
		seen[placed{file.ID, file.Path}] = true
	}
	for i, commit := range r.change.Commits {
		for _, file := range commit.Files {
			if old := (placed{file.OldID, file.OldPath}); old.id != "" && !seen[old] {
				seen[old], replaced = true, append(replaced, &version{commit: i, path: old.path, id: old.id})
			}
			if now := (placed{file.ID, file.Path}); now.id != "" && !seen[now] {
				if seen[now] = true; r.change.Wants(now.path) {
					added = append(added, &version{commit: i, path: now.path, id: now.id})
				}
			}
		}
	}
	return added, replaced
}
