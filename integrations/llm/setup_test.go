package llm_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/llm"
	"github.com/vetdiff/vetdiff/integrations/llm/llmtest"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/secretscan"
)

type (
	seen   = llmtest.Seen
	answer = llmtest.Answer
)

const (
	oldCart = "import tax\n\n\ndef total(items):\n    \"\"\"Adds up.\"\"\"\n    a = 1\n    b = 2\n    c = 3\n    d = " +
		"4\n    return sum(items)\n\n\ndef other():\n    pass\n"
	defect = "return sum(items) / len(items)"
	clean  = `{"claims": []}`
	upheld = `{"verdicts": [{"claim": 1, "reason": "it does", "real": true}]}`
)

var newCart = strings.Replace(oldCart, "return sum(items)", defect, 1)

func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{"deepseek", "openai", "anthropic"} {
		t.Run(provider, func(t *testing.T) { test(t, provider) })
	}
}

func branch(t *testing.T, base, head madeup.Files) madeup.Repo {
	repo := madeup.NewRepo(t)
	repo.Commit("start", base)
	repo.Git("checkout", "-q", "-b", "feature")
	repo.Commit("change", head)
	return repo
}

func cartBranch(t *testing.T) madeup.Repo {
	return branch(t, madeup.Files{"shop/cart.py": oldCart,
		"tax.py": "RATE = 19\n\n\ndef gross(net):\n    return net * RATE\n"}, madeup.Files{"shop/cart.py": newCart})
}

func run(t *testing.T, repo madeup.Repo, server *llmtest.Server, options agent.Options,
	changes ...func(*review.Request)) *report.Report {
	t.Helper()
	model, err := llm.FromEnvironment(server.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	request := review.Request{
		Repo: repo.Repo, Target: review.Branch{Base: "main"}, SettingsFrom: "main",
		Packs: []rule.Pack{secretscan.Pack()}, Agent: agent.New(model, options),
	}
	for _, change := range changes {
		change(&request)
	}
	result, err := review.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func claims(pathsAndQuotes ...string) string {
	var list []map[string]string
	for i := 0; i < len(pathsAndQuotes); i += 2 {
		list = append(list, map[string]string{"path": pathsAndQuotes[i], "quote": pathsAndQuotes[i+1], "kind": "bug",
			"problem": "it divides by zero", "fix": "check"})
	}
	text, _ := json.Marshal(map[string]any{"claims": list})
	return string(text)
}

func isSceptic(s seen) bool { return strings.Contains(s.System, "refute") }

// reviewing is a model that makes some calls, then gives its answer, and upholds it when asked.
func reviewing(text string, calls ...llmtest.Call) func(seen) answer {
	return func(s seen) answer {
		switch {
		case isSceptic(s):
			return answer{Text: upheld}
		case len(s.Results) < len(calls):
			return answer{Calls: calls[len(s.Results):min(len(calls), len(s.Results)+4)], Queued: true}
		}
		return answer{Text: text}
	}
}

func call(name, key, value string) llmtest.Call {
	arguments, _ := json.Marshal(map[string]string{key: value})
	return llmtest.Call{Name: name, Arguments: string(arguments)}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
