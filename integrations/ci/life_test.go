package ci_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

// liveThrough takes a request from opening to its last fix, and brings one issue back.
func liveThrough(t *testing.T, host forgetest.Host) *world {
	orders, cart := filler("order"), filler("cart")
	w := newWorld(t, host, files{"orders.txt": "halt(1)\n" + orders + "halt(2)\n", "cart.txt": cart + "halt(3)\n"})
	host.Say(w.ref, "thanks\n<!-- vetdiff summary=0 -->")

	view := w.expect("open", 3, 0)
	if view.Status.State != forge.Failure {
		t.Errorf("status %+v, want a failure", view.Status)
	}
	w.expectNoWrites()

	w.push(files{"orders.txt": "a\nb\nc\nhalt(1)\n" + orders + "halt(2)\n"})
	w.expect("shift", 3, 0)

	w.push(files{"cart.txt": "", "basket.txt": cart + "halt(3)\n"})
	w.expect("rename", 3, 0)

	w.work.Git("switch", "--quiet", "main")
	w.work.Commit(files{"readme.txt": "hello\n"})
	host.Push(w.work, "main")
	w.work.Git("switch", "--quiet", "feature")
	w.work.Git("rebase", "--quiet", "main")
	host.Push(w.work, "feature")
	w.expect("force-push", 3, 0)

	w.push(files{"orders.txt": orders + "halt(2)\n"})
	w.expect("fix one", 3, 1)

	w.push(files{"orders.txt": orders, "basket.txt": cart})
	view = w.expect("fix all", 3, 3)
	w.contains(view.Comments[1].Body, "nothing blocks")
	if view.Status.State != forge.Success || !strings.HasPrefix(view.Comments[0].Body, "thanks") {
		t.Errorf("after the last fix: %+v", view)
	}
	_, resolves := host.(*forgetest.Fake)
	if resolves && slices.ContainsFunc(view.Threads, func(n forgetest.Note) bool { return n.ResolvedBy == "" }) {
		t.Errorf("a fixed thread is not resolved: %+v", view.Threads)
	}
	w.expectNoWrites()

	w.push(files{"orders.txt": orders + "halt(2)\n"})
	for _, thread := range w.expect("return", 3, 2).Threads {
		if strings.Contains(thread.Body, "halt(2)") &&
			(thread.ResolvedBy != "" || !strings.HasPrefix(thread.Body, "**error:**")) {
			t.Errorf("the thread did not reopen: %+v", thread)
		}
	}
	return w
}

func TestLifeOfARequest(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		if w := liveThrough(t, fake); fake.View(w.ref).Reviews != 1 {
			t.Errorf("%d reviews, want 1", fake.View(w.ref).Reviews)
		}
	})
}

// loseAnswers fails each kind of write in every way once, and then now and again.
func loseAnswers(seed uint64) func(forgetest.Call) forgetest.Fault {
	random, seen, calm := rand.New(rand.NewPCG(seed, 0)), map[string]bool{}, 0
	return func(call forgetest.Call) forgetest.Fault {
		if kind := call.Method + strings.TrimRight(call.URL, "0123456789abcdef"); call.Writes() && !seen[kind] {
			seen[kind] = true
			return forgetest.LostAnswer
		}
		if calm--; calm > 0 {
			return forgetest.None
		}
		calm = 5 + random.IntN(6)
		if call.Method == http.MethodPost && call.Writes() && random.IntN(2) == 0 {
			return forgetest.RateLimit
		}
		return []forgetest.Fault{forgetest.RateLimit, forgetest.Outage, forgetest.LostAnswer}[random.IntN(3)]
	}
}

func TestLifeOfARequestOnAFailingForge(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		fake.Gate().Inject(loseAnswers(1))
		liveThrough(t, fake)
	})
}

func TestLifeOfARequestOnGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	gitea := forgetest.StartGitea(t, testtool.Require(t, "gitea"))
	gitea.Gate().Inject(loseAnswers(2))
	w := liveThrough(t, gitea)

	// The server's pages hold two items, so these reviews need paging.
	gitea.Gate().Inject(nil)
	for i, name := range []string{"x", "y y", "ž"} {
		w.push(files{name + ".txt": "halt(" + name + ")\n"})
		w.expect("a new file", 4+i, 2)
	}
	w.expectNoWrites()

	t.Run("permissions are named", func(t *testing.T) {
		dialer, _ := forge.NewDialer(gitea.Server())
		for token, want := range map[string][]string{
			gitea.Token(): nil,
			gitea.AddUser("reader", "read:repository"): {
				"the scope read:user", "the scope write:issue", "the scope write:repository",
			},
		} {
			connection, _ := dialer.Dial("", forge.FixedToken(token))
			if access, err := connection.Admin.Access(t.Context(), forgetest.Repo); err != nil ||
				!slices.Equal(access.Missing, want) {
				t.Errorf("got %+v, %v; want %q missing", access, err, want)
			}
		}
	})
}
