package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
	"github.com/vetdiff/vetdiff/review/git"
)

const webhookSecret = "only for the benchmark"

// instance is one `vetdiff serve` on loopback, which keeps its port and folder when it is started again.
type instance struct {
	*stage
	fake                *forgetest.Fake
	url, data, database string
	env                 []string
	process             *exec.Cmd
}

func (s *stage) serve(fake *forgetest.Fake, database string, env ...string) *instance {
	i := &instance{
		stage: s, fake: fake, url: fmt.Sprint("http://127.0.0.1:", forgetest.FreePort(s)), data: s.TempDir(),
		database: database, env: env,
	}
	i.start()
	s.Cleanup(i.kill)
	return i
}

func (i *instance) start() {
	log, err := os.OpenFile(filepath.Join(i.data, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	i.must(err)
	defer func() { _ = log.Close() }()
	i.process = exec.CommandContext(i.ctx, i.vetdiff, "serve", "--listen", i.url[len("http://"):], "--data", i.data)
	i.process.Stderr, i.process.Env = log, append(os.Environ(), "VETDIFF_WEBHOOK_SECRET="+webhookSecret,
		"VETDIFF_DATABASE="+i.database)
	i.process.Env = append(i.process.Env, i.env...)
	for name, value := range forgetest.Env(i.fake) {
		i.process.Env = append(i.process.Env, name+"="+value)
	}
	i.must(i.process.Start())
	i.await("the service to start", func() bool { return forgetest.Answers(i.url + "/readyz") })
}

// kill sends SIGKILL.
func (i *instance) kill() {
	_ = i.process.Process.Kill()
	_ = i.process.Wait()
}

func (i *instance) await(what string, holds func() bool) {
	forgetest.Eventually(i, what, func() bool {
		i.must(i.ctx.Err())
		return holds()
	})
}

func (i *instance) metric(prefix string) float64 { return webhooktest.Metric(i.url, prefix) }

func (i *instance) residentMB() int { return int(i.metric("process_resident_memory_bytes")) >> 20 }

// awaitIdle is more patient than await, because a large repository's first scan is among the work.
func (i *instance) awaitIdle() {
	deadline := time.Now().Add(15 * time.Minute)
	for i.metric("vetdiff_requests_owed")+i.metric("vetdiff_scans_owed")+i.metric("vetdiff_alerts_owed") > 0 {
		if i.must(i.ctx.Err()); time.Now().After(deadline) {
			i.Fatalf("gave up waiting for an empty queue")
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// importCommits makes that many commits on top of a repository's main branch, each with its own text for one file.
func (i *instance) importCommits(repo string, count int, text func(index int) string) []string {
	var script strings.Builder
	for index := range count {
		fmt.Fprintf(&script, "commit refs/heads/imported\nmark :%d\ncommitter dev <dev@example.com> now\ndata "+
			"0\nfrom refs/heads/main^0\n", index+1)
		fmt.Fprintf(&script, "M 100644 inline change.py\ndata <<END\n%sEND\n\nget-mark :%d\n", text(index), index+1)
	}
	importer := git.OpenBare(i.fake.GitDir(repo)).Command(i.ctx, "fast-import", "--quiet", "--force",
		"--date-format=now")
	importer.Stdin = strings.NewReader(script.String())
	ids, err := importer.Output()
	i.must(err)
	return strings.Fields(string(ids))
}
