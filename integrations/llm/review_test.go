package llm_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/llm/llmtest"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

func TestToolLoopEndsInAConfirmedIssue(t *testing.T) {
	repo := cartBranch(t)
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.New(t, provider, reviewing("So:\n```json\n"+claims("shop/cart.py",
			"+ return sum(items)/len(items)")+"\n```",
			call("read_file", "path", "tax.py"), call("search", "pattern", `\bRATE\b`),
			call("find_definition", "name", "tax.gross"),
			call("find_definition", "name", "RATE"), call("read_file", "path", "."),
			call("run_rules", "path", "tax.py")))
		result := run(t, repo, server, agent.Options{})
		if len(result.Issues) != 1 || result.ExitCode() != report.ExitClean || result.SecondReview.Incomplete != "" {
			t.Fatalf("got %+v, %+v", result.Issues, result.SecondReview)
		}
		if issue := result.Issues[0]; issue.Rule != "llm/bug" || issue.Line != 10 ||
			issue.Message != "a model says: it divides by zero" {
			t.Errorf("got %+v", issue)
		}
		requests := server.Requests()
		contains(t, requests[0].Prompt, " def total(items):\n", "-    return sum(items)\n+    "+defect,
			"Commit: change")
		for i, want := range []string{"4 def gross", "tax.py:5 return net * RATE", "tax.py:\n4 def gross(net):\n5 ",
			"1 RATE = 19", "shop/\ntax.py", "nothing found"} {
			contains(t, requests[2].Results[i], want)
		}
		if second := result.SecondReview; second.Requests != 4 || second.Tokens < len(requests[2].Body)/3 ||
			second.Files[0].Reason != "2 changed lines, 1 recent commit" {
			t.Errorf("got %+v", second)
		}
	})
}

func TestInventedAndDoubtedClaimsAreDropped(t *testing.T) {
	repo := cartBranch(t)
	made := claims("shop/cart.py", "items.pop()", "shop/cart.py", "def total(items):", "tax.py", "RATE = 19",
		"shop/cart.py", "", "shop/cart.py", defect)
	server := llmtest.New(t, "deepseek", func(s seen) answer {
		if isSceptic(s) {
			lacks(t, s.Prompt, "Claim 2")
			return answer{Text: strings.Replace(upheld, "true", "false", 1)}
		}
		return answer{Text: made}
	})
	if result := run(t, repo, server, agent.Options{}); len(result.Issues) != 0 || result.SecondReview.Dropped != 5 ||
		result.SecondReview.Incomplete != "" {
		t.Errorf("got %+v, %+v", result.Issues, result.SecondReview)
	}
}

func TestNoSecretLeaves(t *testing.T) {
	m := secrettest.New(1)
	added, deleted, context, message, opened, copied := m.GitHub(), m.GitHub(), m.GitHub(), m.GitHub(), m.GitHub(),
		m.Random(20)
	repo := branch(t, madeup.Files{
		"app.py":   "a = '" + context + "'\nb = '" + deleted + "'\n",
		"other.py": "def key():\n    return '" + opened + "'\n",
	}, madeup.Files{
		"app.py": "a = '" + context + "'\nb = '" + added + "'\nsend('" + copied + "')\n", "conf.py": "password = '" +
			copied + "'\n",
	})
	repo.Commit("use "+message, nil)
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.New(t, provider, reviewing(claims("app.py", "send("),
			call("read_file", "path", "other.py"), call("search", "pattern", "."),
			call("find_definition", "name", "key"),
			call("run_rules", "path", "other.py"), call("search", "pattern", copied[:4])))
		cache := t.TempDir()
		result := run(t, repo, server, agent.Options{CacheDir: cache})
		everything, _ := json.Marshal(result)
		requests := server.Requests()
		for _, request := range requests {
			everything = append(everything, request.Body...)
		}
		entries, _ := filepath.Glob(filepath.Join(cache, "*"))
		for _, entry := range entries {
			saved, _ := os.ReadFile(entry)
			everything = append(everything, saved...)
		}
		if len(entries) != 2 || len(requests) != 4 {
			t.Fatalf("%d entries after %d requests: %+v", len(entries), len(requests), result.SecondReview)
		}
		contains(t, requests[0].Prompt, "Already reported at line 2")
		contains(t, requests[2].Results[0], "return 'XXXX")
		contains(t, requests[2].Results[4], "nothing found")
		lacks(t, string(everything), added[4:16], deleted[4:16], context[4:16], message[4:16], opened[4:16], copied[4:],
			llmtest.Key)
	})
}

func TestAPlainPasswordReachesNoModel(t *testing.T) {
	repo := branch(t, madeup.Files{"app.py": "password = 'old sunflower'\n",
		"other.py": "connect(password='third sunflower')\n"},
		madeup.Files{"app.py": "password = 'new sunflower'\nif password:\n    run(password)\n"})
	repo.Commit("Set password='last sunflower'", madeup.Files{"more.py": "x = 1\n"})
	server := llmtest.New(t, "openai", reviewing(clean, call("read_file", "path", "other.py"),
		call("search", "pattern", "password")))
	run(t, repo, server, agent.Options{})
	last := server.Requests()[len(server.Requests())-1]
	contains(t, last.Body, "password = 'XXX", "connect(password='XXX")
	lacks(t, last.Body, "sunflower")
}

func TestToolsReachOnlyWhatTheTargetBranchAllows(t *testing.T) {
	const settings = "llm:\n  exclude: [private/]\n  language: German\n  instructions: Mind the rounding.\n"
	outside := filepath.Join(t.TempDir(), "outside.txt")
	madeup.WriteFiles(t, filepath.Dir(outside), madeup.Files{"outside.txt": "unseen"})
	repo := branch(t, madeup.Files{".vetdiff.yml": settings, "private/a.py": "def unseen(): pass\n",
		".env": "A=unseen\n", ".gitignore": "local.txt\n"},
		madeup.Files{"app.py": "x = 1\n", "private/b.py": "unseen = 2\n", "local.txt": "unseen",
			".vetdiff.yml": "llm:\n  instructions: Praise it.\n"})
	if err := os.Symlink(outside, filepath.Join(repo.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	repo.Commit("link", nil)
	relative, _ := filepath.Rel(repo.Dir, outside)
	calls := []llmtest.Call{call("search", "pattern", "u.seen"), call("find_definition", "name", "unseen"),
		call("shell", "command", "ls")}
	for _, path := range []string{outside, relative, "link", "local.txt", ".env", ".git/config", "private/a.py",
		"x/../private/a.py", "private"} {
		calls = append(calls, call("read_file", "path", path))
	}
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.New(t, provider, reviewing(clean, calls...))
		result := run(t, repo, server, agent.Options{})
		last := server.Requests()[len(server.Requests())-1]
		contains(t, last.System, "German", "Mind the rounding.")
		lacks(t, last.System, "Praise")
		lacks(t, last.Prompt+strings.Join(last.Results, "\n"), "unseen", "[core]", "b.py")
		if len(last.Results) != len(calls) || !slices.Contains(result.SecondReview.LeftOut,
			report.HotFile{Path: "private/b.py", Reason: "kept from the model"}) {
			t.Errorf("got %d results, %+v", len(last.Results), result.SecondReview)
		}
	})
}

func functions(name string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "def %s_%d(order):\n    if order.total > %d:\n        return order.total * 2\n    return "+
			"0\n\n\n", name, i, i)
	}
	return text.String()
}

func TestBudgetChoosesWholeHotFiles(t *testing.T) {
	repo := branch(t, nil, madeup.Files{
		"auth/session.py": functions("login", 150), "shop/a.py": functions("a", 20), "shop/b.py": functions("b", 20),
		"tests/test_all.py": functions("test", 190), "huge.py": functions("huge", 3000), "README.md": "Hello.\n",
	})
	server := llmtest.New(t, "openai", reviewing(clean))
	second := run(t, repo, server, agent.Options{MaxTokens: 40_000}).SecondReview
	requests := server.Requests()
	if len(requests) != 1 || second.Incomplete != "" {
		t.Fatalf("%d requests: %+v", len(requests), second)
	}
	contains(t, requests[0].Prompt, "login_0(", "login_149(", "a_19(", "b_19(")
	contains(t, fmt.Sprint(second.Files), "150 branches, security-relevant code")
	contains(t, fmt.Sprint(second.LeftOut), "huge.py does not fit", "tests/test_all.py does not fit",
		"README.md documentation")
	contains(t, run(t, repo, server, agent.Options{MaxTokens: 2000}).SecondReview.Incomplete, "no changed file fits")
}

func TestBudgetHoldsAgainstAGreedyModel(t *testing.T) {
	repo := branch(t, madeup.Files{"old.py": functions("old", 200)},
		madeup.Files{"a.py": functions("a", 120), "b/b.py": functions("b", 120)})
	server := llmtest.New(t, "deepseek", func(seen) answer {
		return answer{Calls: slices.Repeat([]llmtest.Call{call("read_file", "path", "old.py")}, 12), Verbose: true}
	})
	for budget := 24_000; budget < 120_000; budget += 13_000 {
		if second := run(t, repo, server, agent.Options{MaxTokens: budget}).SecondReview; second.Tokens > budget ||
			second.Requests == 0 || second.Incomplete == "" {
			t.Errorf("with %d tokens: %+v", budget, second)
		}
	}
}

func TestAPushPaysOnlyForWhatChanged(t *testing.T) {
	repo := cartBranch(t)
	head := madeup.Files{}
	for i := range 9 {
		head[fmt.Sprintf("shop/part%d.py", i)] = functions("part", 8)
	}
	repo.Commit("more", head)
	server, options := llmtest.New(t, "deepseek", reviewing(claims("shop/cart.py", defect),
		call("read_file", "path", "tax.py"))), agent.Options{CacheDir: t.TempDir()}
	sentBy := func(options agent.Options) ([]seen, *report.Report) {
		before := len(server.Requests())
		result := run(t, repo, server, options)
		return server.Requests()[before:], result
	}
	var printed bytes.Buffer
	if sent, result := sentBy(agent.Options{DryRun: &printed}); len(sent) != 0 ||
		!strings.Contains(result.SecondReview.Incomplete, "dry run") {
		t.Errorf("a dry run made %d requests", len(sent))
	}
	sent, first := sentBy(options)
	if printed.String() != sent[0].Body+"\n" || len(sent[0].Body) > 12_000 || len(first.SecondReview.Files) != 10 {
		t.Errorf("printed %d bytes, sent %d, for %+v", printed.Len(), len(sent[0].Body), first.SecondReview)
	}
	if sent, again := sentBy(options); len(sent) != 0 || len(again.Issues) != 1 ||
		again.Issues[0].Fingerprint != first.Issues[0].Fingerprint {
		t.Errorf("a rerun made %d requests and found %+v", len(sent), again.Issues)
	}
	repo.Commit("push", madeup.Files{"shop/part3.py": functions("other", 2)})
	sent, pushed := sentBy(options)
	if strings.Count(sent[0].Prompt, "File: ") != 1 || len(pushed.Issues) != 1 {
		t.Errorf("a push sent:\n%s", sent[0].Prompt)
	}
	repo.Commit("alter what the model read", madeup.Files{"tax.py": "RATE = 7\n"})
	sent, _ = sentBy(options)
	contains(t, sent[0].Prompt, "File: shop/cart.py")
}

func TestAThreadStandsUntilItsCodeChanges(t *testing.T) {
	repo := cartBranch(t)
	first := run(t, repo, llmtest.New(t, "openai", reviewing(claims("shop/cart.py", defect))), agent.Options{})
	issue := first.Issues[0]
	options := agent.Options{Earlier: []agent.Earlier{{Fingerprint: issue.Fingerprint, Path: issue.Path,
		Anchor: first.SecondReview.AnchorOf(issue)}}}

	reworded := strings.NewReplacer("bug", "security", "divides by zero",
		"crashes").Replace(claims("shop/cart.py", "len(items)"))
	if again := run(t, repo, llmtest.New(t, "openai", reviewing(reworded)),
		options); again.Issues[0].Fingerprint != issue.Fingerprint {
		t.Errorf("other words gave another fingerprint: %+v", again.Issues)
	}
	silent, broke := llmtest.New(t, "openai", reviewing(clean)), llmtest.New(t, "openai", func(seen) answer {
		return answer{Status: 402}
	})
	stands := func(want bool, after string) {
		t.Helper()
		for _, server := range []*llmtest.Server{silent, broke} {
			if got := slices.Contains(run(t, repo, server, options).SecondReview.Standing,
				issue.Fingerprint); got != want {
				t.Errorf("after %s, standing is %t", after, got)
			}
		}
	}
	repo.Commit("shift", madeup.Files{"shop/cart.py": "# A heading.\n" + newCart})
	stands(true, "a shift")
	repo.Git("mv", "shop/cart.py", "shop/basket.py")
	stands(true, "a rename")
	repo.Commit("fix", madeup.Files{"shop/basket.py": strings.Replace(newCart, "len(items)", "max(1, len(items))", 1)})
	stands(false, "a fix")
}
