// Package storetest fills an inventory with made-up issues, for tests and benchmarks.
package storetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/report"
)

const (
	pastDays     = 60
	rulesInAPack = 20
	authors      = 40
)

// Fill records that many issues over that many repositories, named team/service-N. A fifth
// end up fixed and a tenth dismissed, and the trend shows issues being opened over the last two months.
func Fill(ctx context.Context, db *store.Store, repositories, issues int) error {
	random := rand.New(rand.NewPCG(1, 2))
	for number := range repositories {
		repo := fmt.Sprint("team/service-", number)
		var kept, doomed []store.Sighting
		for i := range issues / repositories {
			sighting := store.Sighting{
				Issue: madeUp(random), Author: fmt.Sprint("dev-", random.IntN(authors)),
				SeenAt: fmt.Sprintf("%040x", i),
			}
			if i%10 == 0 {
				sighting.Ignored = "only a test reaches this"
			}
			if i%5 == 1 {
				doomed = append(doomed, sighting)
			} else {
				kept = append(kept, sighting)
			}
		}
		for _, survey := range []store.Survey{
			{Repo: repo, Sightings: kept},
			{Repo: repo, Source: 1, Sightings: doomed},
			{Repo: repo, Source: 1, Covers: everything, Reason: "request 1 no longer has it"},
		} {
			if err := db.Record(ctx, survey); err != nil {
				return err
			}
		}
	}
	return backdate(ctx, db)
}

func everything(_, _ string) bool { return true }

func madeUp(random *rand.Rand) report.Issue {
	issue := []report.Issue{
		{Rule: "secret-scan/token", Severity: report.Error, Secret: true, Message: "a token is in the code",
			Excerpt: `key = "****"`},
		{Rule: "security/injection", Severity: report.Error, CWE: 89, Message: "input reaches a query",
			Excerpt: "db.run(query)"},
		{Rule: "debug-code/print", Severity: report.Warning, Message: "print() looks like a leftover",
			Excerpt: "print(order)"},
		{Rule: "import-sort/order", Severity: report.Warning, Message: "these imports are out of order",
			Excerpt: "import os"},
		{Rule: "infra/setting", Severity: report.Note, Message: "the container has no memory limit",
			Excerpt: "image: shop"},
	}[random.IntN(5)]
	issue.Rule += fmt.Sprint("-", random.IntN(rulesInAPack))
	issue.Location = report.Location{
		Path: fmt.Sprintf("shop/orders/module_%d.py", random.IntN(300)), Line: 1 + random.IntN(500),
	}
	issue.Fingerprint = fmt.Sprintf("%016x", random.Uint64())
	issue.Help = "the rule's documentation says how to mend it"
	if issue.CWE != 0 {
		issue.Trace = []report.Step{
			{Location: report.Location{Path: "shop/views.py", Line: 12}, Message: "input enters",
				Excerpt: `name = request.args["name"]`},
			{Location: issue.Location, Message: "reaches the query", Excerpt: issue.Excerpt},
		}
	}
	return issue
}

// backdate gives each repository and severity a row of the trend for each past day, as a busy service has.
// Each day gets a hundredth of today's count. The difference of two quotients keeps small counts from rounding to zero.
func backdate(ctx context.Context, db *store.Store) error {
	const day = time.DateOnly
	today := time.Now().UTC()
	for past := 1; past < pastDays; past++ {
		if _, err := db.DB.ExecContext(ctx, `
INSERT INTO vetdiff_trend SELECT $1, severity, repo, opened * ($3 + 1) / 100 - opened * $3 / 100
FROM vetdiff_trend WHERE day = $2`,
			today.AddDate(0, 0, -past).Format(day), today.Format(day), past); err != nil {
			return err
		}
	}
	_, err := db.DB.ExecContext(ctx, `UPDATE vetdiff_trend SET opened = 0 WHERE day = $1`, today.Format(day))
	return err
}
