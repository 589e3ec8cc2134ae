package webhook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook"
	"github.com/vetdiff/vetdiff/review/config"
)

func TestModes(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "mode: Report_Only").start()
	ref, view := r.review("one", files{"a.txt": "halt(1)\n"})
	if r.wantStatus(view, forge.Success, "report only: 1 error"); len(view.Threads) != 1 {
		t.Errorf("got %+v", view)
	}
	r.stop()
	r.config.Policy.Mode = webhook.Enforce
	r.start().logged("msg=reviewed", 2)
	r.wantStatus(r.fake.View(ref), forge.Failure, "1 error")

	r = newRig(t, forgetest.NewGitHub(t), "mode: silent").start()
	if r.review("one", files{"a.txt": "halt(1)\n"}); r.fake.Gate().Writes() != 0 ||
		r.metric(`vetdiff_reviews_total{verdict="blocked"}`) != 1 {
		t.Error("silent mode wrote, or did not review")
	}
}

func TestModeForEachPattern(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), `
mode: silent
modes:
  - {repositories: [team], mode: report-only}
  - {repositories: [Team/Sh*], mode: enforce}`).start()
	_, view := r.review("one", files{"a.txt": "halt(1)\n"})
	r.wantStatus(view, forge.Failure, "1 error")
	if policy := r.config.Policy; policy.ModeOf("team/other") != webhook.ReportOnly ||
		policy.ModeOf("others/shop") != webhook.Silent {
		t.Errorf("got %+v", policy)
	}
}

func TestDraftsWaitUntilReady(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "drafts: false").start()
	r.fake.Configure(forgetest.Options{Drafts: true})
	ref, view := r.review("one", files{"a.txt": "halt(1)\n"})
	r.wantStatus(view, "", "")
	r.fake.Configure(forgetest.Options{})
	r.deliver(r.fake.Pushed(secret, ref, r.work.Git("rev-parse", "HEAD")), 202)
	r.idle()
	r.wantStatus(r.fake.View(ref), forge.Failure, "1 error")
}

func TestDefaultsAndEnforcedSettings(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(
		t), "defaults:\n  max-comments: 1\nenforced:\n  fail-on: error\n  severity: {debug-code: error}\n").start()
	r.push("main", files{".vetdiff.yml": "fail-on: never\nseverity: {debug-code: off}\n"})
	_, view := r.review("one", files{"a.txt": "halt(1)\nhalt(2)\n"})
	if r.wantStatus(view, forge.Failure, "2 errors"); len(view.Threads) != 1 {
		t.Errorf("got %+v", view)
	}
}

func TestModelBudget(t *testing.T) {
	r := newRig(t, forgetest.NewGitHub(t), "llm: {daily-tokens: 2000, review-tokens: 1000, authors: [Dev]}").start()
	r.fake.Configure(forgetest.Options{Forks: true})
	if r.review("fork", files{"a.txt": "fine\n"}); r.metric("vetdiff_llm_tokens_total") != 0 {
		t.Error("a fork spent tokens")
	}
	r.fake.Configure(forgetest.Options{})
	r.review("one", files{"a.txt": "fine\n"})
	r.review("two", files{"a.txt": "fine\n"})
	_, view := r.review("three", files{"a.txt": "fine\n"})
	if spent := r.metric("vetdiff_llm_tokens_total"); spent != 2*modelSpent || len(view.Comments) != 1 ||
		!strings.Contains(view.Comments[0].Body, "is spent") {
		t.Errorf("%d tokens were spent, and the last request shows %+v", spent, view)
	}
}

func TestTheModelGetsTheRequestsOwnWords(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		r := newRig(t, fake, "llm: {daily-tokens: 2000, review-tokens: 1000}").start()
		ref, head := r.open("refunds", files{"a.txt": "fine\n"})
		fake.Describe(ref, "pay back in a day")
		r.deliver(fake.Pushed(secret, ref, head), 202)
		r.idle()
		if view := fake.View(ref); !strings.Contains(fmt.Sprint(view.Comments), "refunds says pay back in a day") {
			t.Errorf("got %+v", view)
		}
	})
}

func TestBadPolicies(t *testing.T) {
	for text, want := range map[string]string{
		"draft: false":                      `:1: unknown key "draft"; did you mean "drafts"`,
		"modes: [{mode: silent}]":           `needs "repositories"`,
		"mode: loud":                        "not one of enforce, report-only, silent",
		"\nenforced:\n  failon: error":      `:3: unknown key "failon"`,
		"defaults: {exclude: ['!a']}":       "not a path pattern",
		"repositories: ['team/[']":          "not a pattern",
		"llm: {daily-tokens: 10}":           `at least "review-tokens"`,
		"repositories: team/shop":           "must be a list",
		"enforced: {max-comments: several}": "whole number",
	} {
		path := filepath.Join(t.TempDir(), "policy.yml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := webhook.LoadPolicy(path, config.SchemaOf(nil)); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
