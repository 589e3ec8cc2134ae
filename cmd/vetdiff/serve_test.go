package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory/osvtest"
)

func TestServiceScansDependenciesAgainWhenAdvisoriesChange(t *testing.T) {
	fake, work, mirror := forgetest.NewGitHub(t), forgetest.NewWork(t), t.TempDir()
	work.Commit(map[string]string{"requirements.txt": "shop-tools==1.0\nshop-forms==1.0\n"})
	fake.Push(work, "main")
	records := []osvtest.Record{{ID: "TEST-1", Ecosystem: "PyPI", Name: "shop-forms", Introduced: "0", Fixed: "2.0"}}
	publish := func() {
		if err := osvtest.Write(mirror, records...); err != nil {
			t.Fatal(err)
		}
	}
	publish()
	alerts := make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		alerts <- string(body)
	}))
	defer receiver.Close()

	address := fmt.Sprint("127.0.0.1:", forgetest.FreePort(t))
	service := exec.Command("vetdiff", "serve", "--listen", address, "--data", t.TempDir(), "--catch-up", "1s")
	service.Env = append(os.Environ(), "VETDIFF_WEBHOOK_SECRET=test", "VETDIFF_ADVISORIES="+mirror,
		"VETDIFF_CACHE_DIR=", "VETDIFF_ALERT_URL="+receiver.URL)
	for name, value := range forgetest.Env(fake) {
		service.Env = append(service.Env, name+"="+value)
	}
	if err := service.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = service.Process.Signal(os.Interrupt), service.Wait() }()
	url := "http://" + address
	await := func(rule, state string) {
		series := fmt.Sprintf(`vetdiff_issues{rule="dependencies/%s-package",state=%q}`, rule, state)
		forgetest.Eventually(t, series, func() bool { return webhooktest.Metric(url, series) == 1 })
	}
	forgetest.Eventually(t, "the service", func() bool { return forgetest.Answers(url + "/readyz") })
	fake.PushedBranch("test", forgetest.Repo, "main", "").Send(url)
	await("vulnerable", "open")

	records = append(records, osvtest.Record{
		ID: "MAL-2021-1", Ecosystem: "PyPI", Name: "shop-tools", Introduced: "0", Modified: "2021-01-01T00:00:00Z",
	})
	publish()
	await("malicious", "open")
	forgetest.Eventually(t, "the alert", func() bool { return len(alerts) > 0 })

	records[0].Withdrawn, records[0].Modified = true, "2022-01-01T00:00:00Z"
	publish()
	await("vulnerable", "fixed")
	if alert := <-alerts; !strings.Contains(alert, `"kind":"malicious-package"`) || len(alerts) > 0 {
		t.Errorf("got %s and %d more", alert, len(alerts))
	}
}
