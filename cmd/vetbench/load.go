package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
)

const (
	// Each request gets three pushes, and two of their deliveries come again, perhaps late.
	pushesEach     = 3
	deliveriesEach = 5
	requestsInRepo = 20
	kills          = 3
	faultPercent   = 3
	loadPace       = 25 * time.Millisecond
)

func init() {
	register(suite{name: "load", optIn: true,
		summary: "1,000 deliveries with forge errors and three SIGKILLs, on SQLite and on PostgreSQL",
		run: func(b *bench) error {
			if err := b.onStage(func(s *stage) { runLoad(s, 200, "") }); err != nil {
				return err
			}
			if initdb, err := exec.LookPath("initdb"); err == nil {
				return b.onStage(func(s *stage) { runLoad(s, 200, webhooktest.StartPostgres(s, initdb)) })
			}
			fmt.Println("\nPostgreSQL's initdb is not on PATH.")
			return nil
		}})
}

// load is one run. With a database it has two instances.
type load struct {
	*stage
	fake      *forgetest.Fake
	instances []*instance
	random    *rand.Rand
	refs      []forge.Ref
	heads     map[forge.Ref][]string
	faults    atomic.Int64

	mu sync.Mutex
	// alerts counts the deliveries for each repository and path, and calls all attempts.
	alerts map[[2]string]int
	calls  int
}

func runLoad(s *stage, requests int, database string) {
	l := &load{
		stage: s, fake: forgetest.NewGitHub(s), random: rand.New(rand.NewPCG(1, 2)), heads: map[forge.Ref][]string{},
	}
	l.alerts = map[[2]string]int{}
	receiver := httptest.NewServer(http.HandlerFunc(l.receiveAlert))
	s.Cleanup(receiver.Close)
	env := []string{"VETDIFF_ALERT_URL=" + receiver.URL}
	l.instances = []*instance{s.serve(l.fake, database, env...)}
	title := "one instance on SQLite"
	if database != "" {
		l.instances, title = append(l.instances, s.serve(l.fake, database, env...)), "two instances on PostgreSQL"
	}
	l.prepare(requests)
	faults := rand.New(rand.NewPCG(3, 4))
	l.fake.Gate().Inject(func(forgetest.Call) forgetest.Fault {
		if faults.IntN(100) >= faultPercent {
			return forgetest.None
		}
		l.faults.Add(1)
		return []forgetest.Fault{forgetest.RateLimit, forgetest.Outage, forgetest.LostAnswer}[faults.IntN(3)]
	})

	started := time.Now()
	lost, lastKill := l.deliver()
	l.instances[0].await("every request to be reviewed", func() bool {
		return !slices.ContainsFunc(l.refs, func(ref forge.Ref) bool {
			return l.fake.View(ref).Status.State != forge.Failure
		})
	})
	l.instances[0].await("every secret's alert", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return len(l.alerts) >= requests
	})
	l.instances[0].awaitIdle()
	for _, ref := range l.refs {
		l.verify(ref)
	}
	l.verifyAlerts()
	fmt.Printf("\n### Load: %s\n\n%d deliveries over %d requests, of which %d were lost to %d kills; %d forge "+
		"errors.\n",
		title, deliveriesEach*requests, requests, lost, kills, l.faults.Load())
	fmt.Printf("Every request is reviewed at its newest head, no comment is doubled, "+
		"and each of %d secrets alerted once.\nAll done after %s, %s after the last kill; %d MB resident.\n",
		len(l.alerts), brief(time.Since(started)), brief(time.Since(lastKill)), l.instances[0].residentMB())
}

// prepare makes each request's commits: push n has the issues n and n+1, so each fixes one and adds one.
func (l *load) prepare(requests int) {
	work := forgetest.NewWork(l)
	work.Commit(map[string]string{"readme.txt": "hello\n"})
	for first := 0; first < requests; first += requestsInRepo {
		repo := fmt.Sprint("team/service-", first)
		l.fake.AddRepo(repo)
		work.Git("push", "--quiet", l.fake.GitDir(repo), "main")
		l.fake.PushedBranch(webhookSecret, repo, "main", "").Send(l.instances[0].url)
		commits := l.instances[0].importCommits(repo, requestsInRepo*pushesEach, func(i int) string {
			return halting(i) + halting(i+1)
		})
		for i := range min(requestsInRepo, requests-first) {
			ref := forge.Ref{Repo: repo, Number: i + 1}
			l.refs, l.heads[ref] = append(l.refs, ref), commits[i*pushesEach:(i+1)*pushesEach]
		}
	}
	// A first scan sends only a few alerts, so those come before the load.
	l.instances[0].awaitIdle()
}

// deliver sends everything once, as GitHub does, and kills an instance now and then.
func (l *load) deliver() (lost int64, lastKill time.Time) {
	order := slices.Repeat(l.refs, deliveriesEach)
	l.random.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
	var sending sync.WaitGroup
	var unanswered atomic.Int64
	var down *instance
	sent, between := map[forge.Ref]int{}, len(order)/(kills+1)
	for i, ref := range order {
		switch {
		case i > 0 && i%between == 0 && i/between <= kills:
			down, lastKill = l.instances[i/between%len(l.instances)], time.Now()
			down.kill()
		case i%between == between/5 && down != nil:
			down.start()
			down = nil
		}
		// The first, third and fifth are pushes. The others repeat any earlier one.
		push := sent[ref] / 2
		if sent[ref]++; sent[ref]%2 == 1 {
			l.fake.SetHead(ref, l.heads[ref][push])
		} else {
			push = l.random.IntN(push + 1)
		}
		delivery, url := l.fake.Pushed(webhookSecret, ref, l.heads[ref][push]),
			l.instances[l.random.IntN(len(l.instances))].url
		sending.Go(func() {
			if delivery.Send(url) != http.StatusAccepted {
				unanswered.Add(1)
			}
		})
		if sent[ref] == deliveriesEach-1 {
			l.pushSecret(ref, url)
		}
		time.Sleep(loadPace)
	}
	sending.Wait()
	return unanswered.Load(), lastKill
}

func (l *load) verify(ref forge.Ref) {
	view, open, seen := l.fake.View(ref), 0, map[string]bool{}
	var comments []forge.Comment
	for _, thread := range view.Threads {
		comments = append(comments, forge.Comment{Thread: "any", Body: thread.Body})
		if thread.ResolvedBy == "" {
			open++
		}
	}
	for _, thread := range forge.Threads(comments) {
		seen[thread.Stem] = true
	}
	newest := l.heads[ref][pushesEach-1]
	if open != 2 || len(seen) != len(view.Threads) || len(view.Comments) != 1 ||
		!strings.Contains(view.Comments[0].Body, newest) {
		l.Fatalf("%s is wrong at %s: %+v", ref, newest, view)
	}
}
