package webhook_test

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/alerts"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

const adminToken = "open-sesame"

// watched is a service with its pages on, and a receiver of alerts that fails at first.
type watched struct {
	*rig
	received lockedBuffer
}

func watch(t *testing.T, host forgetest.Host, policy string) *watched {
	w := &watched{rig: newRig(t, host, policy)}
	var calls atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); calls.Add(1) < 3 {
			answer.WriteHeader(http.StatusBadGateway)
		} else {
			_, _ = w.received.Write(append(body, '\n'))
		}
	}))
	t.Cleanup(receiver.Close)
	var err error
	w.config.Alerts, err = alerts.NewReceiver(receiver.URL, "")
	w.must(err)
	w.config.AdminToken = adminToken
	return w
}

func (r *rig) get(path string) (body string) {
	request, err := http.NewRequest(http.MethodGet, r.url+path, nil)
	r.must(err)
	request.Header.Set("Authorization", "Bearer "+adminToken)
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func (r *rig) issues(query string) []store.Issue {
	var page struct{ Issues []store.Issue }
	body := r.get("/api/issues?" + query)
	r.must(json.Unmarshal([]byte(body), &page))
	return page.Issues
}

// issueAt waits until the path's one issue is in that state, and the service is at rest.
func (r *rig) issueAt(path string, state store.State) (found store.Issue) {
	r.Helper()
	inState := func() bool {
		count := 0
		for _, issue := range r.issues("") {
			if issue.Path == path {
				found, count = issue, count+1
			}
		}
		return count == 1 && found.State == state
	}
	forgetest.Eventually(r, fmt.Sprintf("the issue in %s to be %s", path, state), inState)
	if r.idle(); !inState() {
		r.Fatalf("it did not stay %s: %+v", state, found)
	}
	return found
}

func (w *watched) wantAlerts(count int) {
	w.Helper()
	w.idle()
	forgetest.Eventually(w, "the alerts", func() bool { return w.metric("vetdiff_alerts_owed") == 0 })
	if got := w.received.String(); strings.Count(got, "\n") != count {
		w.Fatalf("want %d alerts, got:\n%s", count, got)
	}
}

// tell sends a fake's delivery. A real Gitea sends its own.
func (r *rig) tell(delivery func(*forgetest.Fake) forgetest.Delivery) {
	if r.fake != nil {
		r.deliver(delivery(r.fake), 202)
	}
}

func (r *rig) pushAndTell(branch string, change files) string {
	commit := r.push(branch, change)
	r.tell(func(f *forgetest.Fake) forgetest.Delivery {
		return f.PushedBranch(secret, forgetest.Repo, branch, commit)
	})
	return commit
}

func (r *rig) wantNoTraceOf(value string, texts ...string) {
	r.Helper()
	api := r.get("/api/issues")
	export := r.get("/issues.csv")
	all := strings.Join(texts, "") + api + export + r.log.String()
	r.must(filepath.WalkDir(r.config.Data, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasPrefix(filepath.Base(path), "vetdiff.db") {
			content, _ := os.ReadFile(path)
			all += string(content)
		}
		return err
	}))
	if strings.Contains(all, value) {
		r.Error("the secret has left the engine")
	}
}

// remember takes a secret and a dismissed issue through their lives.
func remember(w *watched) {
	leak := forgetest.Secret()
	commit := w.pushAndTell("main", files{"deploy.sh": "export GITLAB_TOKEN=" + leak + "\n"})
	if issue := w.issueAt("deploy.sh", store.Open); issue.Author != "dev" || issue.Repository != forgetest.Repo ||
		!issue.Secret {
		w.Errorf("got %+v", issue)
	}
	if w.wantAlerts(1); !strings.Contains(w.received.String(), commit) {
		w.Errorf("the alert is %s", w.received.String())
	}

	ref, head := w.open("feature", files{"a.txt": "halt(1)\n", "b.txt": "halt(2)\n"})
	w.tell(func(f *forgetest.Fake) forgetest.Delivery { return f.Pushed(secret, ref, head) })
	w.awaitStatus(ref, forge.Failure)
	for i, thread := range w.host.View(ref).Threads {
		command := "/vetdiff ignore it stops a test rig"
		if thread.Path == "a.txt" {
			w.host.Reply(ref, thread, command)
		} else {
			command = "/vetdiff ignore " + w.issueAt("b.txt", store.Open).Fingerprint + " as with " + leak
			w.host.Say(ref, command)
		}
		w.tell(func(f *forgetest.Fake) forgetest.Delivery {
			return f.Commented(secret, ref, forgetest.Person, command)
		})
		forgetest.Eventually(w, "the answer", func() bool {
			return strings.Count(fmt.Sprint(w.host.View(ref)), "as `dev` asked") > i
		})
	}
	w.awaitStatus(ref, forge.Success)
	view := w.host.View(ref)
	w.wantStatus(view, forge.Success, "2 issues dismissed")
	if !strings.HasPrefix(view.Threads[0].Body, "Dismissed") || strings.Count(fmt.Sprint(view), "as `dev` asked") != 2 {
		w.Errorf("got %+v", view)
	}

	merge := w.host.Merge(ref)
	w.tell(func(f *forgetest.Fake) forgetest.Delivery { return f.Pushed(secret, ref, "") })
	w.tell(func(f *forgetest.Fake) forgetest.Delivery {
		return f.PushedBranch(secret, forgetest.Repo, "main", merge)
	})
	forgetest.Eventually(w, "the hand-over", func() bool {
		page := w.get(fmt.Sprint("/issue?id=", w.issueAt("a.txt", store.Dismissed).ID))
		return strings.Contains(page, "the default branch</a>") && !strings.Contains(page, ">request 1</a>")
	})
	if issue := w.issueAt("a.txt", store.Dismissed); issue.By != "dev" || issue.Reason != "it stops a test rig" {
		w.Errorf("after the merge: %+v", issue)
	}

	w.work.Git("switch", "--quiet", "main")
	w.host.Pull(w.work, "main")
	w.pushAndTell("main", files{"c.txt": "halt(3)\n"})
	w.issueAt("c.txt", store.Open)
	w.pushAndTell("main", files{"c.txt": "fine\n", "deploy.sh": "true\n"})
	w.issueAt("c.txt", store.Fixed)
	w.issueAt("a.txt", store.Dismissed)
	w.issueAt("deploy.sh", store.Open)
	if w.wantAlerts(1); w.metric(`vetdiff_issues{rule="debug-code/halt",state="dismissed"}`) != 2 {
		w.Error("the metrics do not count the dismissals")
	}
	var written strings.Builder
	for _, call := range w.host.Gate().Calls() {
		written.WriteString(call.Body)
	}
	w.wantNoTraceOf(leak, w.received.String(), written.String())
}

func TestInventory(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := watch(t, fake, "")
		if fake.Server().Name == "gitlab" && !testing.Short() {
			w.config.Database = webhooktest.StartPostgres(t, testtool.Require(t, "initdb"))
		}
		w.start()
		remember(w)
	})
}

func TestInventoryWithARealGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	gitea := forgetest.StartGitea(t, testtool.Require(t, "gitea"))
	w := watch(t, gitea, "")
	register(w.start(), gitea.OwnerToken(), secret)
	remember(w)
}

func TestSecretsOutsideTheDefaultBranch(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := watch(t, fake, "")
		w.start()
		ref, _ := w.review("one", files{"a.txt": "fine\n"})
		inWords := forgetest.Secret()
		fake.Describe(ref, "Try it with "+inWords)
		w.deliver(fake.Edited(secret, ref, w.work.Git("rev-parse", "HEAD")), 202)
		w.issueAt("the description of request 1", store.Open)
		if w.wantAlerts(1); !strings.Contains(fake.View(ref).Comments[0].Body, "description holds a secret") {
			t.Errorf("got %+v", fake.View(ref))
		}
		w.wantNoTraceOf(inWords, w.received.String(), fmt.Sprint(fake.View(ref)))

		// Its request and the scan both see this one.
		head := w.pushAndTell("one", files{"both.sh": "KEY=" + forgetest.Secret() + "\n"})
		w.deliver(fake.Pushed(secret, ref, head), 202)
		w.issueAt("both.sh", store.Open)
		w.wantAlerts(2)

		// This one is overwritten before the service hears of it.
		w.work.Git("switch", "--quiet", "--create", "hasty", "main")
		overwritten := w.push("hasty", files{"hasty.sh": "KEY=" + forgetest.Secret() + "\n"})
		w.work.Git("reset", "--quiet", "--hard", "main")
		w.push("hasty", files{"b.txt": "fine\n"})
		w.deliver(fake.PushedBranch(secret, forgetest.Repo, "hasty", overwritten), 202)
		w.wantAlerts(3)
		w.pushAndTell("hasty", files{"c.txt": "fine\n"})
		w.issueAt("hasty.sh", store.Fixed)
		w.issueAt("both.sh", store.Open)
	})
}

func TestFirstScanAndLostPush(t *testing.T) {
	w := watch(t, forgetest.NewGitHub(t), "repositories: [team]")
	old := files{"ignored.txt": "halt(1) # vetdiff:ignore debug-code -- a drill\n"}
	for i := range 12 {
		old[fmt.Sprint("old", i, ".sh")] = "KEY=" + forgetest.Secret() + "\n"
	}
	w.push("main", old)
	w.start().logged("msg=scanned", 1)
	if issue := w.issueAt("ignored.txt", store.Dismissed); issue.Reason != "a drill" || issue.By != "dev" {
		t.Errorf("got %+v", issue)
	}
	if w.wantAlerts(10); len(w.issues("rule=secret-scan&state=open")) != 12 {
		t.Errorf("got %+v", w.issues(""))
	}

	w.stop()
	w.push("main", files{"new.sh": "KEY=" + forgetest.Secret() + "\n", ".vetdiff.yml": "rulez: []\n"})
	w.start().issueAt("new.sh", store.Open)
	w.wantAlerts(11)
	if page := w.get("/status"); !strings.Contains(page, "scan of team/shop") || !strings.Contains(page, "rulez") {
		t.Errorf("the broken settings are not shown:\n%s", page)
	}
}

func TestClosedRequestLeavesNoOpenIssue(t *testing.T) {
	w := watch(t, forgetest.NewGitHub(t), "")
	ref, _ := w.start().review("one", files{"a.txt": "halt(1)\n"})
	w.fake.Close(ref)
	w.deliver(w.fake.Pushed(secret, ref, ""), 202)
	if issue := w.issueAt("a.txt", store.Fixed); !strings.Contains(issue.Reason, "closed without a merge") {
		t.Errorf("got %+v", issue)
	}
}

func TestFileThatAScanCannotCheckIsShownAndCostsNoOther(t *testing.T) {
	w := watch(t, forgetest.NewGitHub(t), "")
	w.start().pushAndTell("main", files{"a.txt": "halt(1)\n", "b.txt": "fail!\n"})
	if w.issueAt("a.txt", store.Open); !strings.Contains(w.get("/status"),
		"b.txt: infra/trouble: it was told to fail") {
		t.Errorf("got %s", w.get("/status"))
	}
}

func TestIssueThatIsNoLongerLookedForIsNotFixed(t *testing.T) {
	for name, c := range map[string]struct{ path, content, reason string }{
		"pack":      {".vetdiff.yml", "rules: [secret-scan]", "switched off"},
		"override":  {".vetdiff.yml", "overrides: [{paths: ['*.txt'], severity: {debug-code: off}}]", "its rule off"},
		"exclusion": {".vetdiff.yml", "exclude: ['*.txt']", "its rule off"},
		"generated": {".gitattributes", "*.txt linguist-generated", "skipped: generated"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := watch(t, forgetest.NewGitHub(t), "")
			w.start().pushAndTell("main", files{"old.txt": "halt(1)\n", "key.txt": "KEY=" + forgetest.Secret() + "\n"})
			w.issueAt("old.txt", store.Open)
			ref, _ := w.review("one", files{"new.txt": "halt(2)\n", c.path: c.content + "\n"})
			w.issueAt("new.txt", store.Open)

			// The merge is scanned before the service hears that the request is closed.
			w.deliver(w.fake.PushedBranch(secret, forgetest.Repo, "main", w.host.Merge(ref)), 202)
			w.issueAt("old.txt", store.Dismissed)
			w.deliver(w.fake.Pushed(secret, ref, ""), 202)
			if issue := w.issueAt("new.txt", store.Dismissed); !strings.Contains(issue.Reason, c.reason) {
				t.Errorf("got %+v", issue)
			}
			w.issueAt("key.txt", store.Open)

			w.work.Git("switch", "--quiet", "main")
			w.host.Pull(w.work, "main")
			w.pushAndTell("main", files{"old.txt": "fine\n", c.path: "# nothing\n"})
			w.issueAt("new.txt", store.Open)
			w.issueAt("old.txt", store.Fixed)
		})
	}
}

func TestSecretThatTheSettingsAllowIsNotFixed(t *testing.T) {
	w := watch(t, forgetest.NewGitHub(t), "")
	w.start().pushAndTell("main", files{
		"allowed.sh": "KEY=" + forgetest.Secret() + "\n", "other.sh": "KEY=" + forgetest.Secret() + "\n",
	})
	w.issueAt("allowed.sh", store.Open)
	w.pushAndTell("main", files{".vetdiff.yml": "secrets: {allow: [{paths: [allowed.sh]}]}\n"})
	if issue := w.issueAt("allowed.sh", store.Dismissed); !strings.Contains(issue.Reason, "exemption") {
		t.Errorf("got %+v", issue)
	}
	w.issueAt("other.sh", store.Open)
	w.pushAndTell("main", files{".vetdiff.yml": "# nothing\n"})
	w.issueAt("allowed.sh", store.Open)
	w.wantAlerts(2)
}

func TestOnlyTheIssueThatASectionExemptsIsDismissed(t *testing.T) {
	const route = "import os, shop\nfrom flask import request\n\ndef run():\n    os.system(%s)\n"
	flawed := fmt.Sprintf(route, `shop.clean(request.args["a"])`)
	unchecked := fmt.Sprintf(route, `request.args["a"]`)
	w := watch(t, forgetest.NewGitHub(t), "")
	w.start().pushAndTell("main", files{"exempt.py": flawed, "mended.py": unchecked})
	w.issueAt("exempt.py", store.Open)
	w.pushAndTell("main", files{
		".vetdiff.yml": "taint: {sanitisers: [{call: shop.clean}]}\n", "mended.py": fmt.Sprintf(route, `"ls"`),
	})
	w.issueAt("exempt.py", store.Dismissed)
	w.issueAt("mended.py", store.Fixed)
	w.pushAndTell("main", files{"exempt.py": fmt.Sprintf(route, `"ls"`)})
	w.issueAt("exempt.py", store.Fixed)
}

func TestIssueThatOnlyEarlierSettingsFindIsNotFixed(t *testing.T) {
	const (
		route = "import shop\nfrom flask import request\n\ndef one():\n    shop.run(%s)\n\n" +
			"def two():\n    shop.run(%s)\n"
		sink = "taint: {sinks: [{call: shop.run, rule: sql-injection}]}\n"
	)
	w := watch(t, forgetest.NewGitHub(t), "")
	w.start()
	wantAfter := func(change files, want string) {
		t.Helper()
		w.pushAndTell("main", change)
		w.idle()
		var states []string
		for _, issue := range w.issues("") {
			states = append(states, fmt.Sprint(issue.Line, " ", issue.State))
		}
		if slices.Sort(states); strings.Join(states, ", ") != want {
			t.Fatalf("got %q, want %q", states, want)
		}
	}
	const first, second, harmless = `request.args["a"]`, `request.args["b"]`, `"x"`
	wantAfter(files{".vetdiff.yml": sink, "a.py": fmt.Sprintf(route, first, second)}, "5 open, 8 open")
	wantAfter(files{".vetdiff.yml": "# none\n", "a.py": fmt.Sprintf(route, first, harmless)}, "5 dismissed, 8 fixed")
	wantAfter(files{"a.py": fmt.Sprintf(route, first, harmless) + "# edited\n"}, "5 dismissed, 8 fixed")
	wantAfter(files{".vetdiff.yml": sink}, "5 open, 8 fixed")
	wantAfter(files{".vetdiff.yml": "# none\n"}, "5 dismissed, 8 fixed")
	wantAfter(files{"a.py": fmt.Sprintf(route, harmless, harmless)}, "5 fixed, 8 fixed")
}
