package webhook_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/custom"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/security"
)

const (
	secret     = "the webhook's secret"
	childFlag  = "-as-review"
	modelSpent = 700
)

type files = map[string]string

// TestMain makes the test binary the review's process too.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != childFlag {
		// Under the race detector, each review's process would otherwise sleep for a second before it exits.
		_ = os.Setenv("GORACE", "atexit_sleep_ms=0 "+os.Getenv("GORACE"))
		os.Exit(m.Run())
	}
	err := webhook.RunOrder(context.Background(), os.Stdin, os.Stdout,
		func(order webhook.Order) (review.Request, error) {
			request := review.Request{Packs: []rule.Pack{
				forgetest.Pack(), troublePack(), secretscan.Pack(), security.Pack(), custom.Pack(),
			}}
			if order.ModelTokens > 0 {
				request.Agent = model{}
			}
			return request, nil
		})
	if err != nil {
		os.Exit(2)
	}
}

// troublePack ends its process on a file that says "abort!", fails on "fail!" and stalls on "stall!".
func troublePack() rule.Pack {
	return rule.Pack{Name: "infra", Open: rule.Fixed(
		&rule.Rule{ID: "infra/trouble", Severity: report.Error, Check: func(pass *rule.Pass) error {
			if os.Getenv("VETDIFF_TOKEN") != "" || bytes.Contains(pass.File.Text, []byte("abort!")) {
				os.Exit(134)
			} else if bytes.Contains(pass.File.Text, []byte("fail!")) {
				return errors.New("it was told to fail")
			} else if bytes.Contains(pass.File.Text, []byte("stall!")) {
				time.Sleep(time.Minute)
			}
			return nil
		}})}
}

type model struct{}

// Review repeats the words of a request that has a description, so that a test can see what arrived.
func (model) Review(_ context.Context, change *agent.Change) agent.Opinion {
	account := report.SecondReview{Model: "test", Tokens: modelSpent}
	if change.Description != "" {
		account.Description = change.Title + " says " + change.Description
	}
	return agent.Opinion{Account: account}
}

// rig is a service beside a host, whose main branch has one commit.
type rig struct {
	*testing.T
	host   forgetest.Host
	fake   *forgetest.Fake
	work   *forgetest.Work
	env    files
	config webhook.Config
	url    string
	stop   func()
	log    lockedBuffer
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func newRig(t *testing.T, host forgetest.Host, policy string) *rig {
	r := &rig{T: t, host: host, work: forgetest.NewWork(t), env: maps.Clone(forgetest.Env(host))}
	r.fake, _ = host.(*forgetest.Fake)
	r.work.Commit(files{"readme.txt": "hello\n"})
	host.Push(r.work, "main")

	path := filepath.Join(t.TempDir(), "policy.yml")
	r.must(os.WriteFile(path, []byte(policy), 0o600))
	loaded, err := webhook.LoadPolicy(path, config.SchemaOf(nil))
	r.must(err)
	r.config = webhook.Config{
		Env: func(name string) string { return r.env[name] }, Secret: secret, Policy: loaded,
		Data: t.TempDir(), CloneBytes: 1 << 30, Workers: 4, ReviewCommand: []string{os.Args[0], childFlag},
		Timing: webhook.Timing{
			ReviewLimit: time.Minute, Lease: 6 * time.Second, FirstRetry: 5 * time.Millisecond, CatchUp: time.Hour,
			Grace: 200 * time.Millisecond,
		},
		Log: slog.New(slog.NewTextHandler(&r.log, nil)),
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(r.log.String())
		}
	})
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// start returns when the service has finished the catch-up that it makes at each start. That would otherwise find
// the test's own requests, or miss them, by chance.
func (r *rig) start() *rig {
	const caughtUp = `msg="caught up"`
	earlier := strings.Count(r.log.String(), caughtUp)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	config := r.config
	config.Dialer, err = forge.NewDialer(r.host.Server())
	r.must(err)
	config.Dialer.Patience = forge.Patience{FirstRetry: time.Millisecond, LongestWait: time.Second}

	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- webhook.Serve(ctx, listener, config) }()
	r.url, r.stop = "http://"+listener.Addr().String(), sync.OnceFunc(func() {
		if cancel(); <-ended != nil {
			r.Error("the service ended with an error")
		}
	})
	r.Cleanup(r.stop)
	forgetest.Eventually(r, "the service", func() bool { return forgetest.Answers(r.url + "/readyz") })
	r.logged(caughtUp, earlier+1)
	return r
}

// open makes a request, and tells the service nothing.
func (r *rig) open(branch string, change files) (forge.Ref, string) {
	r.work.Git("switch", "--quiet", "--create", branch, "main")
	head := r.push(branch, change)
	return r.host.Open(branch), head
}

func (r *rig) push(branch string, change files) string {
	r.work.Git("switch", "--quiet", branch)
	head := r.work.Commit(change)
	r.host.Push(r.work, branch)
	return head
}

func (r *rig) deliver(delivery forgetest.Delivery, want int) {
	r.Helper()
	if got := delivery.Send(r.url); got != want {
		r.Fatalf("the delivery was answered with %d, want %d", got, want)
	}
}

// review opens a request, delivers it, and returns its page once the service is idle.
func (r *rig) review(branch string, change files) (forge.Ref, forgetest.View) {
	r.Helper()
	ref, head := r.open(branch, change)
	r.deliver(r.fake.Pushed(secret, ref, head), 202)
	r.idle()
	return ref, r.host.View(ref)
}

func (r *rig) idle() {
	r.Helper()
	forgetest.Eventually(r, "an empty queue", func() bool {
		return r.metric("vetdiff_requests_owed") == 0 && r.metric("vetdiff_scans_owed") == 0
	})
}

func (r *rig) metric(prefix string) int { return int(webhooktest.Metric(r.url, prefix)) }

func (r *rig) logged(text string, times int) {
	r.Helper()
	forgetest.Eventually(r, fmt.Sprintf("%q in the log", text), func() bool {
		return strings.Count(r.log.String(), text) >= times
	})
}

func (r *rig) wantStatus(view forgetest.View, state forge.State, text string) {
	r.Helper()
	if view.Status.State != state || !strings.Contains(view.Status.Description, text) {
		r.Errorf("the status is %+v, want %s with %q", view.Status, state, text)
	}
}

func eachFake(t *testing.T, test func(*testing.T, *forgetest.Fake)) {
	t.Run("github", func(t *testing.T) { test(t, forgetest.NewGitHub(t)) })
	t.Run("gitlab", func(t *testing.T) { test(t, forgetest.NewGitLab(t)) })
}
