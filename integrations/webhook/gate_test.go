package webhook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook"
)

func (r *rig) awaitStatus(ref forge.Ref, state forge.State) {
	r.Helper()
	forgetest.Eventually(r, "the status "+string(state), func() bool { return r.host.View(ref).Status.State == state })
	r.idle()
}

// stack pushes a branch "parent" that has an issue, and on top of it a clean "child", whose head it returns.
func (r *rig) stack() string {
	r.work.Git("switch", "--quiet", "--create", "parent", "main")
	r.push("parent", files{"a.txt": "halt(1)\n"})
	r.work.Git("branch", "child")
	return r.push("child", files{"b.txt": "fine\n"})
}

func TestSharedHeadIsGreenOnlyWhenNoRequestIsBlocked(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "").start()
		head := r.stack()
		blocked, clean := fake.Open("child"), fake.OpenInto("child", "parent")
		r.deliver(fake.Pushed(secret, blocked, head), 202)
		r.deliver(fake.Pushed(secret, clean, head), 202)
		r.idle()
		r.wantStatus(fake.View(blocked), forge.Failure, "")
		fake.Close(blocked)
		r.deliver(fake.Pushed(secret, blocked, ""), 202)
		r.awaitStatus(clean, forge.Success)
	})
}

func TestMovedTargetIsReviewedOnlyIfItMatters(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "").start()
		head := r.stack()
		ref := fake.OpenInto("child", "parent")
		r.deliver(fake.Pushed(secret, ref, head), 202)
		r.awaitStatus(ref, forge.Success)

		r.push("parent", files{"c.txt": "fine\n"})
		r.deliver(fake.PushedBranch(secret, forgetest.Repo, "parent", ""), 202)
		if r.idle(); r.metric("vetdiff_reviews_total") != 1 {
			t.Error("a move that changes nothing led to a review")
		}
		r.work.Git("reset", "--quiet", "--hard", "main")
		r.push("parent", files{"z.txt": "fine\n"})
		r.deliver(fake.PushedBranch(secret, forgetest.Repo, "parent", ""), 202)
		r.awaitStatus(ref, forge.Failure)

		r.stop()
		r.push("parent", files{".vetdiff.yml": "fail-on: never\n"})
		r.start().awaitStatus(ref, forge.Success)
	})
}

func TestNewGitLabPipelineGetsTheStatus(t *testing.T) {
	fake := forgetest.NewGitLab(t)
	r := newRig(t, fake, "").start()
	ref, _ := r.review("one", files{"a.txt": "halt(1)\n"})
	head := r.work.Git("rev-parse", "HEAD")
	for number, pipeline := range []forgetest.Pipeline{
		{Ref: "one", Commit: head}, {Ref: "refs/merge-requests/1/head", Commit: head, Source: head},
	} {
		fake.RunPipeline(pipeline)
		r.wantStatus(fake.View(ref), "", "")
		r.deliver(fake.PipelineRan(secret, head, number), 202)
		r.awaitStatus(ref, forge.Failure)
	}
	writes := fake.Gate().Writes()
	r.deliver(fake.PipelineRan(secret, head, ref.Number), 202)
	if r.idle(); fake.Gate().Writes() != writes || r.metric("vetdiff_reviews_total") != 1 {
		t.Error("the event of our own status led to a write or a review")
	}
}

func TestMergeQueue(t *testing.T) {
	fake := forgetest.NewGitHub(t)
	r := newRig(t, fake, "").start()
	base := r.work.Git("rev-parse", "main")
	for _, entry := range []struct {
		number, text string
		want         forge.State
	}{{"7", "halt(1)\n", forge.Failure}, {"8", "fine\n", forge.Success}} {
		group := forge.MergeGroup{
			Branch: "gh-readonly-queue/main/pr-" + entry.number + "-" + base, Base: base, Target: "main",
		}
		r.work.Git("branch", group.Branch, base)
		group.Head = r.push(group.Branch, files{entry.number + ".txt": entry.text})
		fake.SetHead(forge.Ref{Repo: forgetest.Repo, Number: int(entry.number[0] - '0')}, group.Head)
		r.deliver(fake.Queued(secret, group), 202)
		if r.idle(); fake.StatusOn(group.Head).State != entry.want {
			t.Errorf("entry %s has %+v", entry.number, fake.StatusOn(group.Head))
		}
		base = group.Head
	}
	r.deliver(fake.Queued(secret, forge.MergeGroup{Branch: "q/pr-9-gone", Head: base, Base: base, Target: "main"}), 202)
	if r.idle(); r.metric("vetdiff_reviews_total") != 2 {
		t.Error("an entry that left the queue counts as a review")
	}
}

func TestLeavingEnforceClearsRedStatuses(t *testing.T) {
	for _, mode := range []webhook.Mode{webhook.Silent, webhook.ReportOnly} {
		r := newRig(t, forgetest.NewGitHub(t), "").start()
		ref, view := r.review("one", files{"a.txt": "halt(1)\n"})
		r.wantStatus(view, forge.Failure, "1 error")
		r.stop()
		r.config.Policy.Mode = mode
		r.start().awaitStatus(ref, forge.Success)
		if summary := r.fake.View(ref).Comments[0].Body; mode == webhook.ReportOnly &&
			strings.Contains(summary, "blocked") {
			t.Errorf("a report-only summary says:\n%s", summary)
		}
	}
}

func TestDamagedCloneIsReplaced(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "").start()
	ref, _ := r.review("one", files{"a.txt": "halt(1)\n"})
	blob := r.work.Git("rev-parse", "HEAD:a.txt")
	paths, _ := filepath.Glob(filepath.Join(r.config.Data, "clones", "*", "objects", blob[:2], blob[2:]))
	if len(paths) == 0 {
		t.Fatal("the clone does not hold the object by itself")
	}
	r.must(os.Remove(paths[0]))
	r.must(os.WriteFile(paths[0], []byte("rubbish"), 0o600))
	r.deliver(r.fake.Pushed(secret, ref, r.push("one", files{"b.txt": "halt(2)\n"})), 202)
	r.idle()
	r.wantStatus(r.fake.View(ref), forge.Failure, "2 errors")
}

func TestNewTokenIsTriedAtOnce(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "")
	r.env["VETDIFF_TOKEN"], r.config.Timing.FirstRetry = "expired", time.Hour
	ref, head := r.start().open("one", files{"a.txt": "halt(1)\n"})
	r.deliver(r.fake.Pushed(secret, ref, head), 202)
	r.logged("review will be retried", 1)
	r.stop()
	r.env["VETDIFF_TOKEN"], r.config.Timing.FirstRetry = r.fake.Token(), time.Millisecond
	r.start().awaitStatus(ref, forge.Failure)
}

func TestCommandOutlastsAnOutage(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "").start()
	ref, _ := r.review("one", files{"a.txt": "fine\n"})
	r.stop()
	r.env["VETDIFF_TOKEN"] = "expired"
	r.start().deliver(r.fake.Commented(secret, ref, forgetest.Person, "/vetdiff review"), 202)
	r.logged("a command is put off", 2)
	r.stop()
	r.env["VETDIFF_TOKEN"] = r.fake.Token()
	r.start().logged("msg=reviewed", 2)
}

func TestHeadDoesNotStayGreenDuringAReviewThatMayBlockIt(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "").start()
		r.work.Git("switch", "--quiet", "--create", "parent", "main")
		r.push("parent", files{"a.txt": "stall!\n"})
		r.work.Git("branch", "child")
		head := r.push("child", files{"b.txt": "fine\n"})
		clean := fake.OpenInto("child", "parent")
		r.deliver(fake.Pushed(secret, clean, head), 202)
		r.awaitStatus(clean, forge.Success)
		slow := fake.Open("child")
		r.deliver(fake.Pushed(secret, slow, head), 202)
		forgetest.Eventually(t, "a pending status", func() bool {
			return fake.View(slow).Status.State == forge.Pending
		})
	})
}
