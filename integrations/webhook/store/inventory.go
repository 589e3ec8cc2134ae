package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vetdiff/vetdiff/review/report"
)

// The inventory has one record for each issue of a repository, known by its fingerprint's stem and its path.
// Requests and scans each keep their own sightings of it, and the record's state follows from those:
//
//   - With no sighting left, it is fixed.
//   - If each sighting is ignored by the repository or covered by a dismissal, it is dismissed.
//   - Otherwise it is open.
//
// So an issue passes from its request to the default branch as one record, with its author and its dismissal.

// State is what has become of an issue.
type State string

// The states.
const (
	Open      State = "open"
	Fixed     State = "fixed"
	Dismissed State = "dismissed"
)

// Source is who saw an issue: the number of a request, or one of the scans.
type Source int

// The scans.
const (
	DefaultBranch Source = 0
	Commits       Source = -1
)

// Sighting is an issue as one source saw it. All its texts are masked.
type Sighting struct {
	report.Issue
	Author string
	// SeenAt is a commit that shows the issue at its line, if there is one.
	SeenAt string
	// Ignored is the reason that the repository's own comment or ignore file gives, if one does.
	Ignored string
	// Dismissal is set if someone dismissed it by a command on the source's request.
	Dismissal *report.Dismissal
	Alert     Alerting
}

// Survey is all that a source sees of a repository, or of some of its files.
type Survey struct {
	Repo      string
	Source    Source
	Sightings []Sighting
	// Covers says of an earlier sighting whether this survey would have seen it again. If nil, none lapses.
	Covers func(rule, path string) bool
	// Unexamined holds the reason for each subject that the settings kept the survey from looking at.
	// An earlier sighting of one stays, as ignored for that reason, since nobody is known to have fixed it.
	Unexamined map[report.Subject]string
	// Unsought holds the ids of the issues that only earlier settings find. They stay in the same way.
	Unsought map[int64]bool
	// By and Reason go on the records that the survey fixes, or finds ignored.
	By, Reason string
}

// whyUnseen returns the reason why an issue that the survey did not see is not fixed, if there is one.
func (s Survey) whyUnseen(earlier Seen) string {
	if s.Unsought[earlier.ID] {
		return "the settings no longer look for it"
	}
	return s.Unexamined[earlier.Subject]
}

// surveyBatch keeps each transaction short, since on SQLite deliveries wait for it.
const surveyBatch = 100

// Record stores a survey. It may be repeated, so one that is cut short does no harm.
func (s *Store) Record(ctx context.Context, survey Survey) error {
	seen := map[int64]bool{}
	err := inBatches(ctx, s, survey.Repo, survey.Sightings, func(q Queries, sighting Sighting) error {
		id, err := q.sight(ctx, survey, sighting)
		seen[id] = true
		return err
	})
	if err != nil || survey.Covers == nil {
		return err
	}
	earlier, err := s.Sightings(ctx, survey.Repo, survey.Source)
	if err != nil {
		return err
	}
	missed := slices.DeleteFunc(earlier, func(e Seen) bool { return seen[e.ID] || !survey.Covers(e.Rule, e.Path) })
	return inBatches(ctx, s, survey.Repo, missed, func(q Queries, each Seen) error {
		why := survey.whyUnseen(each)
		if why == "" {
			return q.lapse(ctx, each, survey.By, survey.Reason)
		}
		err := q.exec(ctx, `UPDATE vetdiff_sightings SET ignored = $3 WHERE issue = $1 AND source = $2`,
			each.ID, each.Source, Text(why))
		return errors.Join(err, q.restate(ctx, each.ID, 0, survey.By, ""))
	})
}

func (q Queries) lapse(ctx context.Context, gone Seen, by, reason string) error {
	err := q.exec(ctx, `DELETE FROM vetdiff_sightings WHERE issue = $1 AND source = $2`, gone.ID, gone.Source)
	if err != nil {
		return err
	}
	return q.restate(ctx, gone.ID, 0, by, reason)
}

// inBatches holds the repository's lock in each transaction, so that its counts have one writer at a time.
func inBatches[Item any](
	ctx context.Context, s *Store, repo string, items []Item, work func(Queries, Item) error,
) error {
	for batch := range slices.Chunk(items, surveyBatch) {
		if err := s.InTx(ctx, func(_ *sql.Tx, q Queries) error {
			err := q.exec(ctx, `
INSERT INTO vetdiff_scans (repo) VALUES ($1) ON CONFLICT (repo) DO UPDATE SET repo = $1`, repo)
			for _, item := range batch {
				if err == nil {
					err = work(q, item)
				}
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func (q Queries) sight(ctx context.Context, survey Survey, s Sighting) (id int64, _ error) {
	s.Fingerprint, s.Fix, s.Confidence = report.Stem(s.Fingerprint), nil, cmp.Or(s.Confidence, report.High)
	content, err := json.Marshal(s.Issue)
	if err != nil {
		return 0, err
	}
	request := max(survey.Source, 0)
	if err := q.db.QueryRowContext(ctx, `
INSERT INTO vetdiff_issues AS i VALUES ($1, $2, $3, $4, $5, $6, $7, '', $8, $9, $1)
ON CONFLICT (repo, stem, path) DO UPDATE SET
  author = CASE WHEN i.author = '' THEN $8 ELSE i.author END, request = CASE WHEN $9 > 0 THEN $9 ELSE i.request END
RETURNING id`, tick(), survey.Repo, s.Fingerprint, Text(s.Path), s.Rule, s.Pack(), int(s.Severity), Text(s.Author),
		int64(request),
	).Scan(&id); err != nil {
		return 0, err
	}
	// The default branch has the last word on where an issue is, and old commits the least.
	var outranked bool
	if survey.Source != DefaultBranch {
		err = q.db.QueryRowContext(ctx, `
SELECT EXISTS (SELECT 1 FROM vetdiff_sightings WHERE issue = $1 AND (source = 0 OR source > 0 AND $2 < 0))`,
			id, int64(survey.Source)).Scan(&outranked)
	}
	severity := report.Severity(0)
	if err == nil && !outranked {
		severity, err = s.Severity, q.exec(ctx, `
INSERT INTO vetdiff_details VALUES ($1, $2, $3, '', '') ON CONFLICT (issue) DO UPDATE SET content = $2, seen_at = $3`,
			id, string(content), s.SeenAt)
	}
	err = errors.Join(err, q.exec(ctx, `
INSERT INTO vetdiff_sightings VALUES ($1, $2, $3, $4, $5, 0)
ON CONFLICT (issue, source) DO UPDATE SET commit_id = $4, ignored = $5, merged_at = 0`,
		id, int64(survey.Source), survey.Repo, s.Commit, Text(s.Ignored)))
	if err == nil && request > 0 {
		err = q.setDismissal(ctx, id, survey.Repo, request, s.Dismissal)
	}
	if err == nil && s.Alert != NoAlert && s.Ignored == "" && s.Dismissal == nil {
		err = q.raise(ctx, id, s.Alert)
	}
	if err != nil {
		return 0, err
	}
	return id, q.restate(ctx, id, severity, cmp.Or(s.Author, survey.By), "")
}

// restate works out a record's state, and keeps its history and the counts. A severity of 0 leaves that as it is.
func (q Queries) restate(ctx context.Context, id int64, severity report.Severity, by, reason string) error {
	var was counted
	if err := q.db.QueryRowContext(ctx, `SELECT repo, rule, severity, state FROM vetdiff_issues WHERE id = $1`, id).
		Scan(&was.repo, &was.rule, &was.severity, &was.state); err != nil {
		return err
	}
	change, err := q.stateOf(ctx, id, Change{State: Fixed, By: by, Reason: reason})
	now := was
	if now.state = change.State; severity != 0 {
		now.severity = severity
	}
	if err != nil || now == was {
		return err
	}
	errs := []error{q.count(ctx, was, -1), q.count(ctx, now, 1),
		q.exec(ctx, `UPDATE vetdiff_issues SET severity = $2, state = $3 WHERE id = $1`, id, int(now.severity),
			now.state)}
	if now.state != was.state {
		at, by, reason := tick(), Text(change.By), Text(change.Reason)
		errs = append(errs,
			q.exec(ctx, `UPDATE vetdiff_issues SET changed = $2 WHERE id = $1`, id, at),
			q.exec(ctx, `UPDATE vetdiff_details SET changed_by = $2, reason = $3 WHERE issue = $1`, id, by, reason),
			q.exec(ctx, `INSERT INTO vetdiff_history VALUES ($1, $2, $3, $4, $5)`, id, at, now.state, by, reason))
	}
	return errors.Join(errs...)
}

// stateOf returns unseen if the issue has no sighting.
func (q Queries) stateOf(ctx context.Context, id int64, unseen Change) (Change, error) {
	type row struct {
		source              Source
		ignored, by, reason string
	}
	// A dismissal on a request covers that request and the scans. Once it is merged, it covers other requests too.
	rows, err := list(ctx, q, func(r *row) []any { return []any{&r.source, &r.ignored, &r.by, &r.reason} }, `
SELECT s.source, s.ignored, COALESCE(d.account, ''), COALESCE(d.reason, '') FROM vetdiff_sightings s
LEFT JOIN vetdiff_dismissals d ON d.issue = s.issue AND (d.lasting = 1 OR d.request = s.source OR s.source <= 0)
WHERE s.issue = $1 ORDER BY s.source DESC`, id)
	change := unseen
	for _, r := range rows {
		switch {
		case r.by != "":
			change = Change{State: Dismissed, By: r.by, Reason: r.reason}
		case r.ignored != "":
			change = Change{State: Dismissed, By: unseen.By, Reason: r.ignored}
		case r.source == Commits && change.State == Dismissed:
			// A comment that was added later is not in the commit that brought the secret.
		default:
			return Change{State: Open, By: unseen.By}, err
		}
	}
	return change, err
}

// Seen is an earlier sighting.
type Seen struct {
	report.Subject
	ID           int64
	Source       Source
	Stem, Commit string
	// SeenAt is the commit in which a check last found the issue.
	SeenAt string
	// InHistory says that the scan of commits sees it too, as it does a secret.
	InHistory bool
}

// Sightings returns what a source saw last.
func (q Queries) Sightings(ctx context.Context, repo string, source Source) ([]Seen, error) {
	return q.sightings(ctx, `s.repo = $1 AND s.source = $2`, repo, int64(source))
}

func (q Queries) sightings(ctx context.Context, which string, args ...any) ([]Seen, error) {
	return list(ctx, q, func(s *Seen) []any {
		return []any{&s.ID, &s.Source, &s.Stem, &s.Rule, &s.Path, &s.Commit, &s.SeenAt, &s.InHistory}
	}, `
SELECT s.issue, s.source, i.stem, i.rule, i.path, s.commit_id,
  COALESCE((SELECT d.seen_at FROM vetdiff_details d WHERE d.issue = s.issue), ''),
  EXISTS (SELECT 1 FROM vetdiff_sightings c WHERE c.issue = s.issue AND c.source = -1)
FROM vetdiff_sightings s JOIN vetdiff_issues i ON i.id = s.issue
WHERE `+which, args...)
}

// Text makes a text storable. PostgreSQL refuses NUL and whatever is not UTF-8.
func Text(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

var lastTick atomic.Int64

// tick is the time in nanoseconds, and never the same twice, so it serves as an id and as a place in a list.
func tick() int64 {
	for {
		last := lastTick.Load()
		if next := max(last+1, time.Now().UnixNano()); lastTick.CompareAndSwap(last, next) {
			return next
		}
	}
}
