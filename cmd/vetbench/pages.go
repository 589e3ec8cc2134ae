package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/integrations/webhook/store/storetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
)

const (
	adminToken       = "only for the benchmark"
	pageRepositories = 200
	pageIssues       = 200_000
)

func init() {
	register(suite{
		name: "pages", optIn: true,
		summary: "the service's pages with 200 repositories and 200,000 issues, on each database",
		run: func(b *bench) error {
			err := b.onStage(func(s *stage) { timePages(s, "SQLite", "") })
			if initdb, missing := exec.LookPath("initdb"); err == nil && missing == nil {
				err = b.onStage(func(s *stage) { timePages(s, "PostgreSQL", webhooktest.StartPostgres(s, initdb)) })
			}
			return err
		},
	})
}

func timePages(s *stage, name, database string) {
	service := s.serve(forgetest.NewGitHub(s), database, "VETDIFF_ADMIN_TOKEN="+adminToken)
	service.kill()
	db, err := store.Connect(s.ctx, service.data, database)
	s.must(err)
	started := time.Now()
	s.must(storetest.Fill(s.ctx, db, pageRepositories, pageIssues))
	oldest, err := db.Issues(s.ctx, store.Filter{Repo: "team/service-0"}, 0, 1)
	s.must(errors.Join(err, db.DB.Close()))
	fmt.Printf("\n### Pages on %s, filled in %s\n\n| Page | Median | Worst |\n|---|--:|--:|\n", name,
		brief(time.Since(started)))
	service.start()

	for _, path := range []string{
		"/", "/repositories", "/rules", "/dismissals", "/status", "/metrics", fmt.Sprint("/issue?id=", oldest[0].ID),
		"/issues?state=open", fmt.Sprint("/issues?before=", oldest[0].ID),
		"/issues?repository=team/service-7&rule=security",
		"/issues?author=dev-3&state=fixed&rule=infra", "/issues?rule=infra&severity=error&state=open",
		"/issues?author=dev-3&rule=infra&severity=error", "/api/issues?limit=1000",
	} {
		var times []time.Duration
		for range s.runs {
			times = append(times, service.timeGet(path))
		}
		fmt.Printf("| `%s` | %s | %s |\n", path, brief(percentile(times, 50)), brief(percentile(times, 100)))
	}
	fmt.Printf("\nThe export of all issues takes %s, with %d MB resident.\n", brief(service.timeGet("/issues.csv")),
		service.residentMB())
}

func (i *instance) timeGet(path string) time.Duration {
	request, err := http.NewRequestWithContext(i.ctx, http.MethodGet, i.url+path, nil)
	i.must(err)
	request.SetBasicAuth("admin", adminToken)
	started := time.Now()
	response, err := http.DefaultClient.Do(request)
	i.must(err)
	_, err = io.Copy(io.Discard, response.Body)
	if i.must(errors.Join(err, response.Body.Close())); response.StatusCode != http.StatusOK {
		i.Fatalf("%s: %s", path, response.Status)
	}
	return time.Since(started)
}
