package llm_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/llm/llmtest"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

// withDoubts adds a pack that suspects a flow from the call of doubt() to the first line of sink.py.
func withDoubts(request *review.Request) {
	doubt := &rule.Rule{ID: "doubts/flow", Severity: report.Note, CWE: 78, Check: func(pass *rule.Pass) error {
		if at := strings.Index(string(pass.File.Text), "doubt("); at >= 0 {
			span, sink := source.Span{Start: at, End: at + 5}, pass.Tree.File("sink.py")
			pass.Report(rule.Finding{Span: span, Message: "input may reach a shell", Trace: []rule.Step{
				{Span: span, Message: "enters"}, {File: sink, Span: sink.Line(1), Message: "runs"},
			}})
		}
		return nil
	}}
	request.Packs = append(request.Packs, rule.Pack{Name: "doubts", Open: rule.Fixed(doubt)})
}

func answerOf(claim map[string]string) string {
	text, _ := json.Marshal(map[string]any{"claims": []any{claim}})
	return string(text)
}

func TestContextIsGivenAndHoldsNoSecret(t *testing.T) {
	m := secrettest.New(2)
	var secrets []string
	secret := func() string {
		secrets = append(secrets, m.GitHub())
		return secrets[len(secrets)-1]
	}
	repo := branch(t, madeup.Files{
		".vetdiff.yml":   "llm:\n  exclude: [private/]\n  describe: true\n",
		"cart.py":        "import tax\n\n\ndef total(items):\n    return sum(items)\n",
		"tax.py":         "def gross(net):\n    return net * lookup('" + secret() + "', password='plain sunflower')\n",
		"page.py":        "from cart import total\nshow(total([], '" + secret() + "'))\n",
		"other.py":       "def total(): pass\ntotal('namesake')\n",
		"private/use.py": "from cart import total\ntotal('unseen')\n",
		"gone.py":        "old = '" + secret() + "'\npassword = 'old sunflower'\n",
		"sink.py":        "run(x, '" + secret() + "', password='last sunflower')\n",
	}, madeup.Files{
		"cart.py":           "import tax\n\n\ndef total(items):\n    return tax.gross(doubt(items))\n",
		"private/unseen.py": "x = 1\n", secret() + ".txt": "x\n",
	})
	repo.Git("rm", "-q", "gone.py")
	repo.Commit("Add tax\n\nThe body names "+secret(), nil)
	about := review.About{Title: "Tax " + secret(), Description: "Try " + secret() + " or password='any sunflower'"}
	echoed := secret()
	eachProvider(t, func(t *testing.T, provider string) {
		first := reviewing(answerOf(map[string]string{
			"path": "cart.py", "quote": "return tax.gross(doubt(items))", "problem": "wrong",
			"trigger": echoed, "replacement": "return '" + echoed + "'",
		}), llmtest.Call{Name: "read_file", Arguments: `{"path": "gone.py", "base": true}`},
			llmtest.Call{Name: "read_file", Arguments: `{"path": "private/use.py", "base": true}`})
		server := llmtest.New(t, provider, func(s seen) answer {
			if strings.Contains(s.System, "You describe") {
				return answer{Text: `{"description": "Adds <b>tax</b> @all ` + echoed + `"}`}
			}
			return first(s)
		})
		options := agent.Options{CacheDir: t.TempDir()}
		onRequest := func(request *review.Request) { request.About = about }
		result := run(t, repo, server, options, withDoubts, onRequest)
		requests := server.Requests()
		contains(t, requests[0].Prompt, "Title: Tax ", "Description: Try ", "The body names", "gone.py (deleted)",
			"A caller of total, at page.py:2", "Called by the changed code, at tax.py:1", "| sink.py:1 (runs) run(x")
		contains(t, requests[1].Results[0], "1 old = 'XXX")
		contains(t, requests[2].Prompt, `read_file {"path":"gone.py","base":true}`, "1 old = 'XXX")
		contains(t, fmt.Sprint(result.SecondReview.Files), "1 lead, 1 caller")

		page := render.Page{Limit: 60_000}.Markdown(result)
		contains(t, page, "\n\n**A model's description:** Adds `<b>tax</b>` `@all`")
		everything, _ := json.Marshal(result)
		for _, request := range requests {
			everything = append(everything, request.Body...)
		}
		entries, _ := filepath.Glob(filepath.Join(options.CacheDir, "*"))
		for _, entry := range entries {
			saved, _ := os.ReadFile(entry)
			everything = append(everything, saved...)
		}
		for _, value := range secrets {
			lacks(t, string(everything), value[4:16])
		}
		lacks(t, string(everything), "sunflower", "namesake", "'unseen'")
		lacks(t, requests[0].Prompt, "unseen")

		again := run(t, repo, server, options, withDoubts, onRequest).SecondReview
		if again.Requests != 0 || again.Description != result.SecondReview.Description {
			t.Errorf("a rerun got %+v", again)
		}
	})
}

func TestAConfirmedLeadBecomesAWarning(t *testing.T) {
	repo := branch(t, madeup.Files{"sink.py": "run(x)\n"}, madeup.Files{"app.py": "x = 1\ndoubt(x)\n"})
	server := llmtest.New(t, "openai", func(s seen) answer {
		_, rest, _ := strings.Cut(s.Prompt, "Lead ")
		id, _, _ := strings.Cut(rest, " ")
		return reviewing(answerOf(map[string]string{"lead": id, "problem": "it runs", "severity": "low"}))(s)
	})
	options := agent.Options{CacheDir: t.TempDir()}
	for range 2 {
		bySeverity := map[report.Severity]report.Issue{}
		for _, issue := range run(t, repo, server, options, withDoubts).Issues {
			bySeverity[issue.Severity] = issue
		}
		if raised := bySeverity[report.Warning]; raised.Rule != "llm/security" || raised.Line != 2 ||
			raised.CWE != 78 || len(raised.Trace) != 2 || bySeverity[report.Note].Rule != "doubts/flow" {
			t.Errorf("got %+v", bySeverity)
		}
	}
}

func TestAClaimShowsItsGroundsAndSuggestsOnlyWhatParses(t *testing.T) {
	repo := cartBranch(t)
	for _, c := range []struct{ quote, replacement, want string }{
		{defect, "    return mean(items)", "    return mean(items)\n"},
		{defect, "if not items:\n    return 0\n" + defect, "    if not items:\n        return 0\n    " + defect + "\n"},
		{defect, "    return mean(items", ""},
		{defect, defect, ""},
		{"len(items)", "max(1, len(items))", ""},
	} {
		server := llmtest.New(t, "openai", reviewing(answerOf(map[string]string{
			"path": "shop/cart.py", "quote": c.quote, "problem": "it divides by zero", "trigger": "an empty cart",
			"severity": "high", "fix": "Check first.", "replacement": c.replacement,
		})))
		issue, got := run(t, repo, server, agent.Options{}).Issues[0], ""
		if fix := issue.Suggestion(); fix != nil && !fix.Safe {
			got = fix.Edits[0].Text
		}
		if got != c.want {
			t.Errorf("%q suggests %q", c.replacement, got)
		}
		contains(t, issue.Help, "Check first. Fails on: an empty cart. Severity: high. Upheld on a second look: "+
			"it does.")
	}
}
