package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/llm/llmtest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

func TestAModelIsScoredThroughTheBinary(t *testing.T) {
	binary := buildVetdiff(t)
	// This model blames the line that counts pages, in the flawed change and in its twin, and refuses C.
	server := llmtest.New(t, "anthropic", func(s llmtest.Seen) llmtest.Answer {
		line := regexp.MustCompile(`count = .*`).FindString(s.Prompt)
		switch {
		case strings.Contains(s.System, "refute"):
			return llmtest.Answer{Text: `{"verdicts": [{"claim": 1, "real": true}]}`}
		case strings.Contains(s.Prompt, "label.c"):
			return llmtest.Answer{Stop: llmtest.Refused}
		}
		claims, _ := json.Marshal([]map[string]string{{"path": "catalog/paging.py", "quote": line,
			"problem": "it is off"}})
		return llmtest.Answer{Text: `{"claims": ` + string(claims) + `}`}
	})
	for _, name := range []string{"PROVIDER", "URL", "KEY", "MODEL"} {
		t.Setenv("VETDIFF_LLM_"+name, server.Getenv("VETDIFF_LLM_"+name))
	}
	got, err := (&bench{ctx: t.Context(), vetdiff: binary, dir: t.TempDir(), scale: 1}).scoreModel()
	if want := (score{defects: 12, found: 1, right: 1, wrong: 1, incomplete: 2, tokens: got.tokens}); err != nil ||
		got != want || got.tokens == 0 {
		t.Errorf("got %+v, %v", got, err)
	}

	// The same model blames a real fix and its undoing alike.
	repo := madeup.NewRepo(t)
	repo.Commit("start", madeup.Files{"catalog/paging.py": "count = n // size\n"})
	repo.Commit("Fix the telltale", madeup.Files{"catalog/paging.py": "count = -(-n // size)\n",
		"tests/telltale.py": "x\n"})
	fix, table := strings.TrimSpace(repo.Git("rev-parse", "HEAD")), t.TempDir()
	madeup.WriteFiles(t, table, madeup.Files{"fixes.tsv": "fix\trepo\r\n" + fix + "\tshop/" + filepath.Base(repo.Dir) +
		"\r\n"})
	got, err = (&bench{
		ctx: t.Context(), vetdiff: binary, dir: t.TempDir(), repoAddress: filepath.Dir(repo.Dir) + "/{name}",
		inputs: map[string]string{"fixes": filepath.Join(table, "fixes.tsv")},
	}).scoreModel()
	if want := (score{defects: 1, found: 1, right: 1, wrong: 1, tokens: got.tokens}); err != nil || got != want {
		t.Errorf("on a real fix, got %+v, %v", got, err)
	}
	for _, request := range server.Requests() {
		if strings.Contains(request.Body, "telltale") {
			t.Fatalf("the fix gave itself away:\n%s", request.Prompt)
		}
	}
}
