package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/review/report"
)

// Issue is a record of the inventory. Its JSON form is that of /api/issues.
type Issue struct {
	ID         int64  `json:"id,string"`
	Repository string `json:"repository"`
	report.Issue
	Change
	Author    string    `json:"author"`
	FirstSeen time.Time `json:"first_seen"`
	// Request is the last one that had the issue.
	Request int `json:"request,omitempty"`
	// SeenAt is a commit that shows the issue at its line, if there is one.
	SeenAt string `json:"-"`
}

// Change is an issue's entering a state.
type Change struct {
	State  State     `json:"state"`
	At     time.Time `json:"changed_at"`
	By     string    `json:"changed_by"`
	Reason string    `json:"reason"`
}

// Filter picks issues. An empty field picks all.
type Filter struct {
	// Rule is a rule's id, or a pack.
	Repo, Rule, Author string
	Severity           report.Severity
	State              State
}

// conditions are on columns that vetdiff_issues and vetdiff_counts both have, but for the author and the state.
func (f Filter) conditions() (where string, args []any) {
	where = "1 = 1"
	equal := func(column string, value any, given bool) {
		if given {
			args = append(args, value)
			where += fmt.Sprintf(" AND %s = $%d", column, len(args))
		}
	}
	equal("repo", Text(f.Repo), f.Repo != "")
	equal("rule", Text(f.Rule), strings.Contains(f.Rule, "/"))
	equal("pack", Text(f.Rule), f.Rule != "" && !strings.Contains(f.Rule, "/"))
	equal("severity", int(f.Severity), f.Severity != 0)
	equal("author", Text(f.Author), f.Author != "")
	equal("state", f.State, f.State != "")
	return where, args
}

// Issues returns the newest first. If before is not 0, it goes on past the issue with that id.
func (q Queries) Issues(ctx context.Context, filter Filter, before int64, limit int) ([]Issue, error) {
	where, args := filter.conditions()
	if before != 0 {
		where += fmt.Sprintf(" AND id < %d", before)
	}
	return q.issues(ctx, where, "id", limit, args...)
}

// Count counts the issues that a filter picks.
func (q Queries) Count(ctx context.Context, filter Filter) (count int, _ error) {
	query := `SELECT COUNT(*) FROM vetdiff_issues WHERE `
	if filter.Author == "" {
		sums := map[State]string{"": "open + fixed + dismissed", Open: "open", Fixed: "fixed", Dismissed: "dismissed"}
		query, filter.State = `SELECT COALESCE(SUM(`+sums[filter.State]+`), 0) FROM vetdiff_counts WHERE `, ""
	}
	where, args := filter.conditions()
	err := q.db.QueryRowContext(ctx, query+where, args...).Scan(&count)
	return count, err
}

// Dismissals returns the issues that were dismissed before that time, the latest first.
func (q Queries) Dismissals(ctx context.Context, before time.Time, limit int) ([]Issue, error) {
	return q.issues(ctx, `state = 'dismissed' AND changed < $1`, "changed", limit, before.UnixNano())
}

// Issue returns one record, and whether there is one.
func (q Queries) Issue(ctx context.Context, id int64) (Issue, bool, error) {
	issues, err := q.issues(ctx, `id = $1`, "id", 1, id)
	if len(issues) == 0 {
		return Issue{}, false, err
	}
	return issues[0], true, err
}

// issues picks the rows before it joins their details, which are many times larger.
func (q Queries) issues(ctx context.Context, where, order string, limit int, args ...any) ([]Issue, error) {
	issues, err := list(ctx, q, func(i *Issue) []any {
		return []any{
			&i.ID, &i.Repository, &i.State, &i.Author, &i.Request, instant{&i.At}, encoded{&i.Issue}, &i.SeenAt, &i.By,
			&i.Reason,
		}
	}, fmt.Sprintf(`
SELECT i.id, i.repo, i.state, i.author, i.request, i.changed, d.content, d.seen_at, d.changed_by, d.reason
FROM (SELECT id FROM vetdiff_issues WHERE %s ORDER BY %s DESC LIMIT %d) picked
JOIN vetdiff_issues i ON i.id = picked.id JOIN vetdiff_details d ON d.issue = picked.id ORDER BY i.%[2]s DESC`,
		where, order, limit), args...)
	for i := range issues {
		issues[i].FirstSeen = time.Unix(0, issues[i].ID).UTC()
	}
	return issues, err
}

// History returns an issue's changes of state, oldest first.
func (q Queries) History(ctx context.Context, id int64) ([]Change, error) {
	return list(ctx, q, func(c *Change) []any { return []any{&c.State, instant{&c.At}, &c.By, &c.Reason} },
		`SELECT state, changed, account, reason FROM vetdiff_history WHERE issue = $1 ORDER BY changed`, id)
}

// SourcesOf returns who sees the issue now, requests first.
func (q Queries) SourcesOf(ctx context.Context, id int64) ([]Seen, error) {
	return q.sightings(ctx, `s.issue = $1 ORDER BY s.source DESC`, id)
}

// FlowsOnDefaultBranch returns the security issues there, whose flows may pass through other files than their own.
func (q Queries) FlowsOnDefaultBranch(ctx context.Context, repo string) ([]report.Issue, error) {
	return list(ctx, q, func(issue *report.Issue) []any { return []any{encoded{issue}} }, `
SELECT d.content FROM vetdiff_sightings s JOIN vetdiff_details d ON d.issue = s.issue
WHERE s.repo = $1 AND s.source = 0 AND d.content LIKE '%"trace":%'`, repo)
}

// instant scans a tick.
type instant struct{ time *time.Time }

func (i instant) Scan(value any) error {
	nanoseconds, _ := value.(int64)
	*i.time = time.Unix(0, nanoseconds).UTC()
	return nil
}

// encoded scans JSON.
type encoded struct{ into any }

func (e encoded) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), e.into)
}
