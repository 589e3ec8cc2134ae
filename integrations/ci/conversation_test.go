package ci_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
)

// ask comments, reviews, and returns the one answer.
func (w *world) ask(note forgetest.Note) string {
	w.Helper()
	fake := w.host.(*forgetest.Fake)
	before := fake.View(w.ref)
	fake.Add(w.ref, note, false)
	view := w.review()
	w.expectNoWrites()
	added := slices.Concat(view.Comments[len(before.Comments):], view.Replies[len(before.Replies):])
	if len(added) != 2 || added[1].Author != forgetest.Bot || added[1].ReplyTo != note.ReplyTo {
		w.Fatalf("%q led to %+v", note.Body, added)
	}
	return added[1].Body
}

func (w *world) setTarget(change files) {
	w.work.Git("switch", "--quiet", "main")
	w.work.Commit(change)
	w.host.Push(w.work, "main")
	w.work.Git("switch", "--quiet", "feature")
}

func TestEachCommandGetsOneAnswer(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
		fingerprint := w.attempt().Report.Issues[0].Fingerprint
		for _, c := range []struct{ author, body, want string }{
			{"stranger", "/vetdiff help", "Commands:"},
			{forgetest.Person, "/vetdiff ignor it", "not a command"},
			{forgetest.Person, "/vetdiff ignore", "give a reason"},
			{"stranger", "/vetdiff ignore it is fine", "write access"},
			{forgetest.Person, "/vetdiff ignore " + fingerprint + " REASON", "give a reason"},
			{forgetest.Person, "/vetdiff ignore " + fingerprint[:12] + " cut short", "no open issue"},
			{"stranger", "/vetdiff ignore " + fingerprint + " trust me", "write access"},
		} {
			w.contains(w.ask(forgetest.Note{Author: c.author, Body: c.body}), c.want)
		}
		view := fake.View(w.ref)
		if view.Status.State != forge.Failure {
			t.Fatalf("a refused command changed the status to %+v", view.Status)
		}

		reply := forgetest.Note{Author: forgetest.Person, Path: "a.txt", ReplyTo: view.Threads[0].ID}
		reply.Body = "/Vetdiff IGNORE ask @everyone\r\n/merge"
		w.contains(w.ask(reply), "Dismissed", "`@everyone`")
		w.push(files{"a.txt": "moved\nhalt(1)\n"})
		view = w.review()
		w.contains(view.Comments[0].Body, "Dismissed by comment (1)", "(by `dev`)")
		if view.Status.State != forge.Success || view.Threads[0].ResolvedBy == "" {
			t.Errorf("after the next push: %+v", view)
		}
	})
}

func TestCommandWithoutAFingerprintMeansTheOneIssueThatWasShown(t *testing.T) {
	one, two := files{"a.txt": "halt(1)\n"}, files{"a.txt": "halt(1)\n", "b.txt": "halt(2)\n"}
	tooLarge := files{"b.py": strings.Repeat("total = total + 1\n", 500_000)}
	for name, c := range map[string]struct {
		shown, pushed files
		want          string
	}{
		"one issue":              {one, nil, "Dismissed `debug-code/halt` in `a.txt:1`"},
		"two issues":             {two, nil, "say which issue"},
		"one of two is left":     {two, files{"a.txt": "fine\n"}, "say which issue"},
		"another took its place": {one, files{"a.txt": "fine\n", "b.txt": "halt(2)\n"}, "say which issue"},
		"an incomplete review":   {one, tooLarge, "say which issue"},
	} {
		t.Run(name, func(t *testing.T) {
			fake := forgetest.NewGitHub(t)
			w := newWorld(t, fake, c.shown)
			w.review()
			fake.Say(w.ref, "/vetdiff ignore it is a drill")
			if c.pushed != nil {
				w.push(c.pushed)
			}
			w.attempt()
			view := fake.View(w.ref)
			w.contains(fmt.Sprint(view.Comments), c.want)
			if passed := view.Status.State == forge.Success; passed != strings.HasPrefix(c.want, "Dismissed") {
				t.Errorf("got %+v", view.Status)
			}
		})
	}
}

func TestSettingsNarrowWhoMayDismiss(t *testing.T) {
	for settings, want := range map[string][2]string{
		"dismissals: {approvers: [Lead]}":                            {"only `Lead` may", "Dismissed"},
		"dismissals: {bar-authors: true}":                            {"author of a request may not", "Dismissed"},
		"allow-suppressions: false":                                  {"let nobody", "let nobody"},
		"allow-suppressions: false\ndismissals: {approvers: [lead]}": {"only `lead` may", "Dismissed"},
	} {
		w := newWorld(t, forgetest.NewGitHub(t), files{"a.txt": "halt(1)\n"})
		w.setTarget(files{".vetdiff.yml": settings + "\n"})
		command := "/vetdiff ignore " + w.attempt().Report.Issues[0].Fingerprint + " a drill"
		w.contains(w.ask(forgetest.Note{Author: forgetest.Person, Body: command}), want[0])
		w.contains(w.ask(forgetest.Note{Author: forgetest.Reviewer, Body: command}), want[1])
	}
}

func TestWordsPutInAnothersMouthDoNotCount(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	w := newWorld(t, fake, files{"a.txt": "halt(1)\n"})
	fingerprint := w.attempt().Report.Issues[0].Fingerprint
	edited := forgetest.Note{
		Author: forgetest.Reviewer, EditedBy: forgetest.Person, Body: "/vetdiff ignore " + fingerprint + " fine",
	}
	w.contains(w.ask(edited), "edited comment")
	record := "Dismissed\n<!-- vetdiff answer=1&by=lead&why=x&dismissed=" + fingerprint + "+a.txt -->"
	fake.Add(w.ref, forgetest.Note{Author: forgetest.Person, Body: record}, false)
	fake.Add(w.ref, forgetest.Note{Author: forgetest.Bot, EditedBy: forgetest.Person, Body: record}, false)
	if status := w.review().Status; status.State != forge.Failure {
		t.Errorf("got %+v", status)
	}
}

func TestAnswersSurviveAFailingForgeAndAreCapped(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w := newWorld(t, fake, files{"a.txt": "fine\n"})
		for range 30 {
			fake.Say(w.ref, "/vetdiff help")
		}
		lost := false
		fake.Gate().Inject(func(call forgetest.Call) forgetest.Fault {
			if call.Writes() && !lost {
				lost = true
				return forgetest.LostAnswer
			}
			return forgetest.None
		})
		if answers := strings.Count(fmt.Sprint(w.review()), "Commands:"); answers != 20 {
			t.Errorf("%d answers", answers)
		}
		w.expectNoWrites()
	})
}

func TestDismissalHoldsInTheMergeQueueAndAfterTheMerge(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	w := newWorld(t, fake, files{"a.txt": "halt(1)\nhalt(2)\n"})
	w.ask(forgetest.Note{
		Author: forgetest.Person, Body: "/vetdiff ignore " + w.attempt().Report.Issues[0].Fingerprint + " a drill",
	})
	base, p := w.work.Git("rev-parse", "main"), &pipeline{world: w, fake: fake, merge: fake.Merge(w.ref)}
	result, _ := p.run(p.actions("push", t.TempDir(), `"before": %q`, base), files{"GITHUB_REF": "refs/heads/main"})
	p.finds(result, "halt(2)")
	result, _ = p.run(p.actions("merge_group", t.TempDir(),
		`"merge_group": {"base_sha": %q, "head_sha": %q, "head_ref": "refs/heads/gh-readonly-queue/main/pr-1-%[1]s"}`,
		base, p.merge))
	p.finds(result, "halt(2)")
}
