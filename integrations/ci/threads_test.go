package ci_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
)

func TestCleanRequestGetsOnlyAStatus(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "fine\n"})
		if view := w.review(); len(view.Comments)+len(view.Threads) != 0 || view.Status.State != forge.Success {
			t.Errorf("got %+v", view)
		}
		w.push(files{"a.txt": "halt(1) # vetdiff:ignore debug-code -- ask @everyone\n"})
		w.contains(w.expect("suppress", 0, 0).Comments[0].Body, "Suppressions added (1)", "ask `@everyone`")
	})
}

func TestPeopleAreRespected(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
		view := w.expect("open", 1, 0)
		fake.Edit(view.Threads[0].ID, func(n *forgetest.Note) {
			n.Body, n.ResolvedBy = n.Body+"\r\nseen it", forgetest.Person
		})
		fake.Edit(view.Comments[0].ID, func(n *forgetest.Note) { n.Body += "\r\nmy note" })
		w.expectNoWrites()

		w.push(files{"a.txt": "fine\n"})
		w.expect("fix", 1, 1)
		w.push(files{"a.txt": "halt(1)\n"})
		view = w.expect("return", 1, 0)
		w.contains(view.Threads[0].Body+view.Comments[0].Body, "seen it", "my note")
		if view.Threads[0].ResolvedBy != forgetest.Person || view.Status.State != forge.Failure {
			t.Errorf("got %+v", view)
		}

		fake.Edit(view.Threads[0].ID, func(n *forgetest.Note) { n.Author = forgetest.Person })
		w.expect("another's comment with our marker", 2, 0)
	})
}

func TestTokenThatCannotResolve(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		fake.Configure(forgetest.Options{CannotResolve: true})
		w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
		w.review()
		w.push(files{"a.txt": ""})
		w.expect("delete the file", 1, 1)
		w.expectNoWrites()
	})
}

func TestSecretIsNeverSimplyFixed(t *testing.T) {
	fake, secret := forgetest.NewGitHub(t), forgetest.Secret()
	w := newWorld(t, fake, files{"deploy.sh": "export GITLAB_TOKEN=" + secret + "\n"})
	w.expect("open", 1, 0)
	w.push(files{"deploy.sh": "true\n"})
	inHistory := w.expect("remove the line", 1, 0)
	w.work.Git("reset", "--quiet", "--hard", "main")
	w.push(files{"a.txt": "fine\n"})
	rewritten := w.expect("rewrite history", 1, 0)
	for _, view := range []forgetest.View{inHistory, rewritten} {
		if thread := view.Threads[0]; thread.ResolvedBy != "" ||
			!strings.Contains(thread.Body, "removed; still rotate it") {
			t.Errorf("got %+v", thread)
		}
	}
	if inHistory.Status.State != forge.Failure || strings.Contains(fmt.Sprint(fake.Gate().Calls()), secret) {
		t.Errorf("status %+v, or the secret was sent", inHistory.Status)
	}
}

func TestVanishingDraftGoesToTheSummary(t *testing.T) {
	fake := forgetest.NewGitLab(t)
	fake.Configure(forgetest.Options{VanishingPath: "b.txt", HiddenPath: "c.txt"})
	w := newWorld(t, fake, files{"a.txt": "halt(1)\n", "b.txt": "halt(2)\n", "c.txt": "halt(3)\n"})
	fake.Add(w.ref, forgetest.Note{Author: forgetest.Bot, Body: "the token owner's own draft", Path: "a.txt",
		Line: 1}, true)
	view := w.expect("open", 1, 0)
	w.contains(view.Threads[0].Body, "```suggestion:-0+0\n```")
	w.contains(view.Comments[0].Body, "Code: `halt(2)`", "Code: `halt(3)`")
	w.expectNoWrites()
}

func TestDraftThatCannotBePublishedCostsNoOther(t *testing.T) {
	fake := forgetest.NewGitLab(t)
	fake.Configure(forgetest.Options{FaultyPath: "a.txt"})
	w := newWorld(t, fake, files{"a.txt": "halt(1)\n", "b.txt": "halt(2)\n"})
	w.contains(w.expect("open", 1, 0).Comments[0].Body, "Code: `halt(1)`")
	w.expectNoWrites()
}

func TestRejectedReviewGoesToTheSummary(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
	fake.Add(w.ref, forgetest.Note{Author: forgetest.Bot, Body: "a pending review", Path: "a.txt", Line: 1}, true)
	if result := w.attempt(); !result.Posted {
		t.Fatalf("got %+v", result)
	}
	w.contains(fake.View(w.ref).Comments[0].Body, "Code: `halt(1)`")
}

func TestNothingStaleIsPosted(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
		fake.Gate().Inject(func(call forgetest.Call) forgetest.Fault {
			if strings.Contains(call.URL, "/files") || strings.Contains(call.URL, "/versions") {
				w.push(files{"a.txt": "fine\n"})
			}
			return forgetest.None
		})
		if result := w.attempt(); result.PostErr != nil || fake.Gate().Writes() != 0 ||
			!strings.Contains(result.Unposted, "moved on") {
			t.Errorf("%d writes, %+v", fake.Gate().Writes(), result)
		}
	})
}

func TestCommentsArePaged(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
		for i := range 450 {
			fake.Add(w.ref, forgetest.Note{Author: forgetest.Person, Body: "hm",
				Path: []string{"", "", "a.txt"}[i%3]}, false)
		}
		w.expect("open", 151, 0)
		w.expectNoWrites()
	})
}

func TestHugeRequests(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	change := files{}
	for i := range 3000 {
		change[fmt.Sprintf("dir%02d/file%04d.txt", i/100, i)] = []string{
			fmt.Sprintf("halt(%d)\n", i), "fine\n", "fine\n",
		}[i%3]
	}
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		fake.Configure(forgetest.Options{WritesPerMinute: 60})
		w := newWorld(t, fake, change)
		view := w.expect("3,000 files with 1,000 issues", 25, 0)
		w.contains(view.Comments[0].Body, "1000 errors in 1000 of 3000 files", " more, which")
		w.expectNoWrites()
	})
}

func TestBrokenSettings(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	w := newWorld(t, fake, files{"a.txt": "halt(1)\n", ".vetdiff.yml": "fail-on: never\n"})
	if w.expect("a request cannot set its own rules", 1, 0).Status.State != forge.Failure {
		t.Error("the request's own settings applied")
	}

	w.push(files{".vetdiff.yml": "rulez: []\n", "a.txt": "fine\n"})
	result, view := w.attempt(), fake.View(w.ref)
	if result.Report.ExitCode() != 2 || view.Status.State != forge.Errored || view.Threads[0].ResolvedBy != "" {
		t.Errorf("breaking the settings: %+v, %+v", result.Report, view)
	}
	w.contains(view.Comments[0].Body, "breaks the settings", "rulez")

	w.work.Git("branch", "--force", "main")
	fake.Push(w.work, "main")
	w.push(files{".vetdiff.yml": "fail-on: error\n"})
	w.contains(w.expect("repair", 1, 1).Comments[0].Body, "nothing blocks", "under the default settings")
}

func TestDiffThatFailsForAWhileIsReadAgain(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w, failures := newWorld(t, fake, files{"a.txt": "halt(1)\n"}), 7
		fake.Gate().Inject(func(call forgetest.Call) forgetest.Fault {
			if strings.Contains(call.URL, "/files") || strings.Contains(call.URL, "/diffs") {
				if failures--; failures >= 0 {
					return forgetest.Outage
				}
			}
			return forgetest.None
		})
		w.expect("open", 1, 0)
	})
}

func TestDeletingOneOfTwoIdenticalLinesMarksItsOwnThread(t *testing.T) {
	w := newWorld(t, forgetest.NewGitHub(t), files{"a.txt": "one\nhalt()\ntwo\nhalt()\nthree\n"})
	w.expect("open", 2, 0)
	w.push(files{"a.txt": "one\ntwo\nhalt()\nthree\n"})
	fingerprint, view := w.attempt().Report.Issues[0].Fingerprint, w.expect("delete the first", 2, 1)
	if view.Threads[0].Line != 2 || !strings.HasPrefix(view.Threads[0].Body, "Fixed") {
		t.Errorf("got %+v", view.Threads)
	}
	w.contains(view.Threads[1].Body, "vetdiff ignore "+fingerprint)
	w.expectNoWrites()
	w.push(files{"a.txt": "one\nhalt()\ntwo\nhalt()\nthree\n"})
	w.expect("bring it back", 2, 0)
	w.expectNoWrites()
}

func TestLooseningGetsASummary(t *testing.T) {
	w := newWorld(t, forgetest.NewGitHub(t), files{".vetdiff.yml": "severity: {secret-scan: off}\n"})
	view := w.expect("open", 0, 0)
	w.contains(view.Comments[0].Body+view.Status.Description, "`secret-scan` is switched off", "; 1 setting loosened")
}
