package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/alerts"
	"github.com/vetdiff/vetdiff/review/git"
)

// pushSecret pushes a branch with a secret of its own to the request's repository, and delivers that once.
func (l *load) pushSecret(ref forge.Ref, service string) {
	branch := fmt.Sprint("leak-", ref.Number)
	importer := git.OpenBare(l.fake.GitDir(ref.Repo)).Command(l.ctx, "fast-import", "--quiet", "--date-format=now")
	importer.Stdin = strings.NewReader(fmt.Sprintf(
		"commit refs/heads/%s\nmark :1\ncommitter dev <dev@example.com> now\ndata 0\n"+
			"from refs/heads/main^0\nM 100644 inline %[1]s.sh\ndata <<END\nKEY=%s\nEND\n\nget-mark :1\n", branch,
		forgetest.Secret()))
	commit, err := importer.Output()
	l.must(err)
	go l.fake.PushedBranch(webhookSecret, ref.Repo, branch, strings.TrimSpace(string(commit))).Send(service)
}

// receiveAlert fails every tenth call.
func (l *load) receiveAlert(w http.ResponseWriter, r *http.Request) {
	var alert alerts.Alert
	err := json.NewDecoder(r.Body).Decode(&alert)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.calls++; err != nil || l.calls%10 == 0 {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	l.alerts[[2]string{alert.Repository, alert.Path}]++
}

func (l *load) verifyAlerts() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for place, count := range l.alerts {
		if count != 1 {
			l.Fatalf("the secret in %s alerted %d times", place, count)
		}
	}
}
