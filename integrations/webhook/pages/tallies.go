package pages

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

const (
	trendDays    = 60
	overviewRows = 8
)

type repositoryRow struct {
	store.Tally
	Scanned time.Time
}

// repositoryRows lists the known repositories and those with issues, secrets and then errors first.
func (s *Site) repositoryRows(r *http.Request) (rows []repositoryRow, _ error) {
	tallies, tallyErr := s.Store.TallyByRepository(r.Context())
	scans, scanErr := s.Store.ScanTimes(r.Context())
	position := map[string]int{}
	for i, tally := range tallies {
		position[tally.Name], rows = i, append(rows, repositoryRow{Tally: tally})
	}
	for _, scan := range scans {
		if i, listed := position[scan.Repo]; listed {
			rows[i].Scanned = scan.At
		} else {
			rows = append(rows, repositoryRow{store.Tally{Name: scan.Repo}, scan.At})
		}
	}
	slices.SortFunc(rows, func(a, b repositoryRow) int {
		return cmp.Or(b.Secrets-a.Secrets, b.Errors-a.Errors, b.Warnings-a.Warnings, cmp.Compare(a.Name, b.Name))
	})
	return rows, errors.Join(tallyErr, scanErr)
}

func (s *Site) repositories(r *http.Request) (any, error) { return s.repositoryRows(r) }

func (s *Site) overview(r *http.Request) (any, error) {
	rows, err := s.repositoryRows(r)
	page := struct {
		Total        store.Tally
		Repositories int
		Worst        []repositoryRow
		Chart        chart
	}{Repositories: len(rows)}
	for _, row := range rows {
		if page.Total.Add(row.Tally); row.Open() > 0 && len(page.Worst) < overviewRows {
			page.Worst = append(page.Worst, row)
		}
	}
	trend, trendErr := s.Store.Trend(r.Context(), page.Total, trendDays)
	page.Chart = newChart(trend)
	return page, errors.Join(err, trendErr)
}

type ruleRow struct{ store.Tally }

// DismissedShare is the percentage of the rule's closed issues that were dismissed.
func (r ruleRow) DismissedShare() int { return 100 * r.Dismissed / max(r.Dismissed+r.Fixed, 1) }

func (s *Site) rules(r *http.Request) (any, error) {
	page := struct {
		By   string
		Rows []ruleRow
	}{By: cmp.Or(r.FormValue("by"), "dismissed")}
	rank := map[string]func(ruleRow) int{
		"dismissed": func(r ruleRow) int { return r.Dismissed },
		"fixed":     func(r ruleRow) int { return r.Fixed },
		"open":      ruleRow.Open,
		"share":     ruleRow.DismissedShare,
	}[page.By]
	if rank == nil {
		return nil, badRequest("by must be one of dismissed, fixed, open, share")
	}
	tallies, err := s.Store.TallyByRule(r.Context())
	for _, tally := range tallies {
		page.Rows = append(page.Rows, ruleRow{tally})
	}
	slices.SortStableFunc(page.Rows, func(a, b ruleRow) int { return cmp.Or(rank(b)-rank(a), b.Open()-a.Open()) })
	return page, err
}
