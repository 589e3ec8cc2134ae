package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// ScanOf returns the key of a repository's scan, which has the number 0 among the requests.
func ScanOf(repo string) forge.Ref { return forge.Ref{Repo: repo} }

// IsScan reports whether the key came from ScanOf.
func IsScan(key forge.Ref) bool { return key.Number == 0 }

// Progress is how far a repository has been scanned. The zero value stands for not at all.
type Progress struct {
	// Tips are the commits of its branches and tags, whose history has been read.
	Tips []string
	// Head is the default branch's commit.
	Head string
	// Basis digests the settings and the rules. When it changes, all is scanned again.
	Basis string
	// Advisories holds, for each ecosystem that it uses, the time of the newest advisory that it was checked against.
	Advisories map[string]time.Time
	// Unchecked says which of its packages could not be checked against any.
	Unchecked string
	// Gap is the last file that could not be checked under this basis, with the cause.
	Gap string
}

// Progress returns that of a repository.
func (q Queries) Progress(ctx context.Context, repo string) (progress Progress, err error) {
	_, err = found(q.db.QueryRowContext(ctx, `SELECT progress FROM vetdiff_scans WHERE repo = $1`,
		repo).Scan(encoded{&progress}))
	return progress, err
}

// SetProgress ends a scan, which covered those pushes.
func (q Queries) SetProgress(ctx context.Context, repo string, progress Progress, pushes []string) error {
	content, err := json.Marshal(progress)
	err = errors.Join(err, q.exec(ctx, `
INSERT INTO vetdiff_scans VALUES ($1, $2, $3, $4)
ON CONFLICT (repo) DO UPDATE SET scanned_at = $2, progress = $3, gap = $4`,
		repo, now(), string(content), cmp.Or(progress.Unchecked, progress.Gap)))
	for _, commit := range pushes {
		err = errors.Join(err,
			q.exec(ctx, `DELETE FROM vetdiff_pushes WHERE repo = $1 AND commit_id = $2`, repo, commit))
	}
	return err
}

// AddPush notes a pushed commit, so that it is scanned even if it is overwritten first.
func (q Queries) AddPush(ctx context.Context, repo, commit string) error {
	return q.exec(ctx, `INSERT INTO vetdiff_pushes VALUES ($1, $2) ON CONFLICT DO NOTHING`, repo, commit)
}

// Pushes returns the commits that wait for a scan.
func (q Queries) Pushes(ctx context.Context, repo string) ([]string, error) {
	return list(ctx, q, func(commit *string) []any {
		return []any{commit}
	}, `SELECT commit_id FROM vetdiff_pushes WHERE repo = $1`, repo)
}

// Scanned is a known repository, with the end of its last scan. That is 1970 if it has had none.
type Scanned struct {
	Repo string
	At   time.Time
	Gap  string
}

// ScanTimes lists the known repositories.
func (q Queries) ScanTimes(ctx context.Context) ([]Scanned, error) {
	return list(ctx, q, func(s *Scanned) []any { return []any{&s.Repo, moment{&s.At}, &s.Gap} }, `
SELECT r.repo, COALESCE(s.scanned_at, 0), COALESCE(s.gap, '')
FROM vetdiff_repositories r LEFT JOIN vetdiff_scans s ON s.repo = r.repo`)
}

// ReviewsWait reports whether a request waits for its review or is in it, other than after a failure.
func (q Queries) ReviewsWait(ctx context.Context) (wait bool, err error) {
	err = q.db.QueryRowContext(ctx, `
SELECT EXISTS (SELECT 1 FROM vetdiff_requests WHERE asked > answered AND number <> 0 AND failure = '')`).Scan(&wait)
	return wait, err
}
