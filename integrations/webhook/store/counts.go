package store

import (
	"context"
	"time"

	"github.com/vetdiff/vetdiff/review/report"
)

// counted is what the running counts know of an issue. They spare each page a pass over all issues.
type counted struct {
	repo, rule string
	severity   report.Severity
	// state is empty for a record that is being made.
	state State
}

func (q Queries) count(ctx context.Context, c counted, by int) error {
	if c.state == "" {
		return nil
	}
	in := map[State]int{c.state: by}
	if err := q.exec(ctx, `
INSERT INTO vetdiff_counts AS c VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (repo, rule, severity)
DO UPDATE SET open = c.open + $5, fixed = c.fixed + $6, dismissed = c.dismissed + $7`,
		c.repo, c.rule, report.PackOf(c.rule), int(c.severity), in[Open], in[Fixed], in[Dismissed]); err != nil ||
		c.state != Open {
		return err
	}
	return q.exec(ctx, `
INSERT INTO vetdiff_trend AS t VALUES ($1, $2, $3, $4) ON CONFLICT (day, severity, repo)
DO UPDATE SET opened = t.opened + $4`,
		day(time.Now()), int(c.severity), c.repo, by)
}

// Tally counts the issues of a repository, a rule, or all.
type Tally struct {
	Name string
	// Errors, Warnings, Notes and Secrets count open issues. A secret counts under its severity too.
	Errors, Warnings, Notes, Secrets int
	Fixed, Dismissed                 int
}

// Open counts the open issues.
func (t Tally) Open() int { return t.Errors + t.Warnings + t.Notes }

// Add counts another tally in.
func (t *Tally) Add(other Tally) {
	t.Errors, t.Warnings, t.Notes = t.Errors+other.Errors, t.Warnings+other.Warnings, t.Notes+other.Notes
	t.Secrets, t.Fixed, t.Dismissed = t.Secrets+other.Secrets, t.Fixed+other.Fixed, t.Dismissed+other.Dismissed
}

// TallyByRepository has an entry for each repository that ever had an issue.
func (q Queries) TallyByRepository(ctx context.Context) ([]Tally, error) { return q.tally(ctx, "repo") }

// TallyByRule has an entry for each rule that ever found an issue.
func (q Queries) TallyByRule(ctx context.Context) ([]Tally, error) { return q.tally(ctx, "rule") }

func (q Queries) tally(ctx context.Context, column string) ([]Tally, error) {
	return list(ctx, q, func(t *Tally) []any {
		return []any{&t.Name, &t.Errors, &t.Warnings, &t.Notes, &t.Secrets, &t.Fixed, &t.Dismissed}
	}, `SELECT `+column+`,
  SUM(CASE severity WHEN $1 THEN open ELSE 0 END), SUM(CASE severity WHEN $2 THEN open ELSE 0 END),
  SUM(CASE severity WHEN $3 THEN open ELSE 0 END), SUM(CASE pack WHEN 'secret-scan' THEN open ELSE 0 END),
  SUM(fixed), SUM(dismissed)
FROM vetdiff_counts GROUP BY `+column+` ORDER BY `+column, int(report.Error), int(report.Warning), int(report.Note))
}

// Trend returns the open issues at the end of each of the last days in UTC, oldest first, worked back from today's.
func (q Queries) Trend(ctx context.Context, today Tally, days int) ([]Tally, error) {
	type growth struct {
		day      string
		severity report.Severity
		opened   int
	}
	first := time.Now().UTC().AddDate(0, 0, 1-days)
	rows, err := list(ctx, q, func(g *growth) []any { return []any{&g.day, &g.severity, &g.opened} },
		`SELECT day, severity, SUM(opened) FROM vetdiff_trend WHERE day > $1 GROUP BY day, severity`, day(first))
	trend := make([]Tally, days)
	for i := range trend {
		trend[i] = Tally{
			Name: day(first.AddDate(0, 0, i)), Errors: today.Errors, Warnings: today.Warnings, Notes: today.Notes,
		}
		for _, row := range rows {
			if row.day > trend[i].Name {
				*trend[i].of(row.severity) -= row.opened
			}
		}
	}
	return trend, err
}

func (t *Tally) of(severity report.Severity) *int {
	switch severity {
	case report.Error:
		return &t.Errors
	case report.Warning:
		return &t.Warnings
	}
	return &t.Notes
}
