package webhook_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/forge/gitlab"
	"github.com/vetdiff/vetdiff/integrations/webhook"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func TestWithARealGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	gitea := forgetest.StartGitea(t, testtool.Require(t, "gitea"))
	r := newRig(t, gitea, "").start()
	switchKindsOfWebhook(r, gitea.OwnerToken(), func(name string) int {
		var hooks []any
		kind := map[string]string{"team": "/orgs/", forgetest.Repo: "/repos/"}[name]
		gitea.Call("GET", kind+name+"/hooks", nil, &hooks)
		return len(hooks)
	})
	if got := register(r, gitea.OwnerToken(), "an old secret") + register(r, gitea.OwnerToken(),
		secret); strings.Count(got, "team added") != 1 ||
		strings.Count(got, "team updated") != 1 {
		t.Fatalf("registering twice: %s", got)
	}

	ref, _ := r.open("feature", files{"a.txt": "halt(1)\n"})
	forgetest.Eventually(t, "the review", func() bool { return gitea.View(ref).Status.State == forge.Failure })
	r.push("feature", files{"a.txt": "fine\n"})
	forgetest.Eventually(t, "the fix", func() bool { return gitea.View(ref).Status.State == forge.Success })
	if view := gitea.View(ref); len(view.Threads) != 1 || !strings.HasPrefix(view.Threads[0].Body, "Fixed") ||
		len(view.Comments) != 1 {
		t.Errorf("got %+v", view)
	}
	gitea.Say(ref, "/vetdiff review")
	r.logged("msg=reviewed", 3)
	if refused := r.metric(`vetdiff_deliveries_total{outcome="unsigned"}`) +
		r.metric(`vetdiff_deliveries_total{outcome="malformed"}`); refused != 0 {
		t.Errorf("%d deliveries were refused", refused)
	}
}

func register(r *rig, token, secret string) string {
	return registerAs(r, token, webhook.Registration{Webhook: forge.Webhook{URL: r.url + "/webhook", Secret: secret}})
}

func registerAs(r *rig, token string, registration webhook.Registration) string {
	outcomes, err := tryToRegister(r, token, registration)
	r.must(err)
	return outcomes
}

func tryToRegister(r *rig, token string, registration webhook.Registration) (outcomes string, _ error) {
	dialer, err := forge.NewDialer(r.host.Server())
	r.must(err)
	connection, err := dialer.Dial("", forge.FixedToken(token))
	r.must(err)
	registration.Connection, registration.Policy = connection, r.config.Policy
	registration.Report = func(repo, outcome string) { outcomes += repo + " " + outcome + "; " }
	err = registration.Run(r.Context(), "team")
	return outcomes, err
}

func TestRegister(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "repositories: [Team/Shop]")
		fake.AddRepo("team/other")
		fake.Configure(forgetest.Options{NoGroupHooks: true})
		first, second := register(r, fake.Token(), "one"), register(r, fake.Token(), "whsec_dHdv")
		hooks := fake.Hooks(forgetest.Repo)
		if !strings.HasSuffix(first, "team/other not on the allow-list; team/shop added; ") ||
			!strings.Contains(second, "updated") ||
			len(hooks) != 1 || !strings.Contains(fmt.Sprint(hooks), "whsec_dHdv") {
			t.Errorf("%s / %s / %v", first, second, hooks)
		}

		fake.Configure(forgetest.Options{})
		register(r, fake.Token(), "one")
		register(r, fake.Token(), "two")
		if hooks := fake.Hooks("team"); len(hooks) != 1 || !strings.Contains(fmt.Sprint(hooks), "two") ||
			!strings.Contains(fmt.Sprint(hooks), "push") {
			t.Errorf("the group has %v", hooks)
		}
	})
}

// switchKindsOfWebhook goes from a webhook in each repository, as the first release added, to the group's and back.
func switchKindsOfWebhook(r *rig, token string, count func(name string) int) {
	r.Helper()
	ours := forge.Webhook{URL: r.url + "/webhook", Secret: secret}
	registerAs(r, token, webhook.Registration{Webhook: forge.Webhook{URL: r.url + "/another"}, Each: true})
	inRepo := 1
	if r.host.Server().Kind == gitlab.Kind {
		inRepo = 2
	}
	for i, step := range []struct {
		registration    webhook.Registration
		inGroup, inRepo int
	}{
		{webhook.Registration{Webhook: ours, Each: true}, 0, 2},
		{webhook.Registration{Webhook: ours, DryRun: true}, 0, 2},
		{webhook.Registration{Webhook: ours}, 1, inRepo},
		{webhook.Registration{Webhook: ours, Each: true, DryRun: true}, 1, inRepo},
		{webhook.Registration{Webhook: ours, Each: true}, 0, 2},
	} {
		said := registerAs(r, token, step.registration)
		if group, repo := count("team"), count(forgetest.Repo); group != step.inGroup || repo != step.inRepo {
			r.Errorf("after step %d the group has %d webhooks, and the repository %d: %s", i, group, repo, said)
		}
		if step.registration.Each && step.registration.DryRun && !strings.Contains(said, "would lose its own webhook") {
			r.Errorf("the dry run does not say what it would remove: %s", said)
		}
	}
}

func TestRegisterLeavesOneKindOfWebhook(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		switchKindsOfWebhook(newRig(t, fake, ""), fake.Token(), func(name string) int { return len(fake.Hooks(name)) })
	})
}

func TestRegisterKeepsTheGroupsWebhookUnlessOthersReplaceIt(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "repositories: [other/*]")
		ours := forge.Webhook{URL: r.url + "/webhook", Secret: secret}
		registerAs(r, fake.Token(), webhook.Registration{Webhook: ours})
		_, err := tryToRegister(r, fake.Token(), webhook.Registration{Webhook: ours, Each: true})
		if len(fake.Hooks("team")) != 1 || err == nil || !strings.Contains(err.Error(), "on the allow-list") {
			t.Errorf("the group has %d webhooks, after: %v", len(fake.Hooks("team")), err)
		}
	})
}

func TestIntake(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "repositories: [team/shop]")
		ref, head := r.open("feature", files{"a.txt": "halt(1)\n"})
		// The service catches up on open requests when it starts. Only what follows that is the deliveries' doing.
		r.start().logged("msg=reviewed", 1)
		r.idle()
		writes := fake.Gate().Writes()
		r.deliver(fake.Pushed("another secret", ref, head), 401)
		r.deliver(fake.Signed(secret, "release", map[string]any{"commits": strings.Repeat("x", 1<<20)}), 200)
		r.deliver(fake.Commented(secret, ref, forgetest.Bot, "### vetdiff: blocked\n/vetdiff review"), 200)
		r.deliver(fake.Pushed(secret, forge.Ref{Repo: "others/shop", Number: 1}, head), 200)
		r.deliver(fake.Pushed(secret, forge.Ref{Repo: "team/../shop", Number: 1}, head), 400)
		r.deliver(fake.Pushed(secret, ref, "--upload-pack=x"), 400)
		if status := (forgetest.Delivery{Header: map[string][]string{}, Body: make([]byte, 25<<20+1)}).Send(
			r.url); status != 413 {
			t.Errorf("a huge body was answered with %d", status)
		}
		r.idle()
		isReviewed := fake.Gate().Writes() != writes || r.metric("vetdiff_reviews_total") != 1
		if isReviewed || forgetest.Answers(r.url+"/status") {
			t.Error("something was reviewed, or the page is on")
		}
	})
}

func TestRedeliveriesCollapseAndAPushDuringAReviewIsNotLost(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "").start()
		ref, first := r.open("feature", files{"a.txt": "halt(1)\n"})
		var second string
		fake.Gate().Inject(func(call forgetest.Call) forgetest.Fault {
			if call.Writes() && strings.Contains(call.URL, "/statuses/") && second == "" {
				second = r.push("feature", files{"a.txt": "halt(1)\nhalt(2)\n"})
				fake.Pushed(secret, ref, second).Send(r.url)
			}
			return forgetest.None
		})
		var deliveries sync.WaitGroup
		for _, repo := range []string{"team/shop", "Team/Shop", "team/shop", "TEAM/SHOP", "team/shop"} {
			deliveries.Go(func() { fake.Pushed(secret, forge.Ref{Repo: repo, Number: ref.Number}, first).Send(r.url) })
		}
		deliveries.Wait()
		r.idle()
		r.deliver(fake.Pushed(secret, ref, first), 202)
		r.idle()
		view := fake.View(ref)
		if r.wantStatus(view, forge.Failure, "2 errors"); len(view.Threads) != 2 || len(view.Comments) != 1 ||
			r.metric("vetdiff_reviews_total") != 2 {
			t.Errorf("%d reviews gave %+v", r.metric("vetdiff_reviews_total"), view)
		}

		r.deliver(fake.Commented(secret, ref, "stranger", "/vetdiff review"), 202)
		r.logged("allowed=false", 1)
		r.deliver(fake.Commented(secret, ref, forgetest.Person, "/Vetdiff  review\r\nplease"), 202)
		r.logged("msg=reviewed", 3)

		r.stop()
		r.must(filepath.WalkDir(r.config.Data, func(path string, entry fs.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(fake.Token())) ||
				strings.Contains(r.log.String(), fake.Token()) {
				t.Errorf("the token is in %s or the log", path)
			}
			return err
		}))
	})
}

func TestCrashAndTimeLimitCostOnlyTheirOwnReview(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	t.Setenv("VETDIFF_TOKEN", fake.Token())
	r := newRig(t, fake, "")
	r.config.Timing.ReviewLimit = 2 * time.Second
	r.start()
	crash, head := r.open("crash", files{"a.txt": "abort!\n"})
	r.deliver(fake.Pushed(secret, crash, head), 202)
	stall, head := r.open("stall", files{"a.txt": "stall!\n"})
	r.deliver(fake.Pushed(secret, stall, head), 202)
	_, view := r.review("fine", files{"a.txt": "fine\n"})

	r.wantStatus(view, forge.Success, "no issues")
	r.wantStatus(fake.View(crash), forge.Errored, "crashed (exit status 134)")
	r.wantStatus(fake.View(stall), forge.Errored, "limit of 2s")
}

func TestOutageIsRetriedAndThenShown(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	r := newRig(t, fake, "").start()
	failing := 20
	fake.Gate().Inject(func(call forgetest.Call) forgetest.Fault {
		if failing--; failing > 0 || strings.Contains(call.URL, "/pulls/2") {
			return forgetest.Outage
		}
		return forgetest.None
	})
	_, view := r.review("one", files{"a.txt": "halt(1)\n"})
	r.wantStatus(view, forge.Failure, "1 error")
	_, view = r.review("two", files{"a.txt": "halt(1)\n"})
	r.wantStatus(view, forge.Errored, "could not review: reading the request: 502")
}

func TestCatchUpAndStop(t *testing.T) {
	fake := forgetest.NewGitLab(t)
	r := newRig(t, fake, "").start()
	stall, head := r.open("stall", files{"a.txt": "stall!\n"})
	r.deliver(fake.Pushed(secret, stall, head), 202)
	forgetest.Eventually(t, "the review to start", func() bool {
		return strings.Contains(fmt.Sprint(fake.Gate().Calls()), "/merge_requests/1")
	})
	r.stop()

	r.push("stall", files{"a.txt": "fine\n"})
	missed, _ := r.open("missed", files{"a.txt": "halt(1)\n"})
	r.start().logged("msg=reviewed", 2)
	r.wantStatus(fake.View(stall), forge.Success, "no issues")
	r.wantStatus(fake.View(missed), forge.Failure, "1 error")
}

func TestGitHubApp(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	r := newRig(t, fake, "")
	key := filepath.Join(t.TempDir(), "app.pem")
	r.must(os.WriteFile(key, append([]byte("\xef\xbb\xbf"),
		bytes.ReplaceAll(fake.AddApp(time.Hour), []byte("\n"), []byte("\r\n"))...), 0o600))
	r.env = files{"VETDIFF_GITHUB_APP_ID": forgetest.AppID, "VETDIFF_GITHUB_APP_KEY": key}
	issued := func() int { return strings.Count(fmt.Sprint(fake.Gate().Calls()), "/access_tokens") }
	_, view := r.start().review("one", files{"a.txt": "halt(1)\n"})
	if r.wantStatus(view, forge.Failure, "1 error"); issued() != 1 {
		t.Errorf("%d tokens were issued, want 1", issued())
	}
	r.stop()

	r.env["VETDIFF_GITHUB_APP_KEY"] = string(fake.AddApp(time.Minute))
	if _, view = r.start().review("two", files{"a.txt": "fine\n"}); view.Status.State != forge.Success || issued() < 3 {
		t.Errorf("a token near its end was not renewed: %d issued, %+v", issued(), view)
	}

	fake.AddApp(time.Hour)
	r.review("three", files{"a.txt": "fine\n"})
	r.logged("401 Unauthorized", 1)
}

func TestOneInstanceToAFolder(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "").start()
	r.config.Dialer, _ = forge.NewDialer(r.host.Server())
	if err := webhook.Serve(t.Context(), nil, r.config); err == nil ||
		!strings.Contains(err.Error(), "another instance") {
		t.Errorf("a second instance on one folder: %v", err)
	}
}

func TestSlowClientIsDropped(t *testing.T) {
	t.Parallel()
	r := newRig(t, forgetest.NewGitHub(t), "").start()
	client, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	r.must(err)
	defer func() { _ = client.Close() }()
	_, err = io.WriteString(client, "POST /webhook HTTP/1.1\r\n")
	r.must(errors.Join(err, client.SetDeadline(time.Now().Add(time.Minute))))
	if _, err := io.ReadAll(client); err != nil {
		t.Errorf("the service kept the connection: %v", err)
	}
}
