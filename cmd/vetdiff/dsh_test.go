package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

// scriptedModel loads the skill, calls each tool in turn, and checks what comes back.
func scriptedModel(t *testing.T, finished *atomic.Bool) http.HandlerFunc {
	script := []agentCall{{"skill", `{"name":"vetdiff"}`, "Reviewing with vetdiff", ""}}
	for _, each := range everyTool {
		each.tool = "mcp__vetdiff__" + each.tool
		script = append(script, each)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Tools    []any
			Messages []struct {
				Role    string
				Content any
			}
		}
		body, _ := io.ReadAll(r.Body)
		if err := json.Unmarshal(body, &request); err != nil {
			t.Error(err)
		}
		var results []string
		for _, message := range request.Messages {
			if message.Role == "tool" {
				results = append(results, fmt.Sprint(message.Content))
			}
		}
		delta, reason := map[string]any{"role": "assistant", "content": "done"}, "stop"
		switch step := len(results); {
		case len(request.Tools) == 0: // The session's title.
		case step < len(script):
			if !strings.Contains(string(body), `"name":"`+script[step].tool+`"`) {
				t.Errorf("%s was not offered", script[step].tool)
			}
			function := map[string]any{"name": script[step].tool, "arguments": script[step].arguments}
			call := map[string]any{
				"index": 0, "id": fmt.Sprint("call_", step), "type": "function", "function": function,
			}
			delta, reason = map[string]any{"role": "assistant", "tool_calls": []any{call}}, "tool_calls"
		default:
			for i, each := range script {
				each.check(t, results[i])
			}
			finished.Store(true)
		}
		chunk, _ := json.Marshal(map[string]any{
			"choices": []any{map[string]any{"index": 0, "delta": delta, "finish_reason": reason}},
		})
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", chunk)
	}
}

func TestDeepSeekHarnessCallsEveryTool(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	dsh := testtool.Require(t, "dsh")
	testtool.Require(t, "pnpm")
	var finished atomic.Bool
	model := httptest.NewServer(scriptedModel(t, &finished))
	defer model.Close()
	bundle, err := filepath.Abs("../../integrations/dsh")
	if err != nil {
		t.Fatal(err)
	}
	repo, home := agentProject(t), t.TempDir()
	for _, args := range [][]string{
		{"plugin", "--profile", "headless", "add", bundle}, {"--profile", "headless", "Review my change."},
	} {
		cmd := exec.CommandContext(t.Context(), dsh, args...)
		cmd.Dir, cmd.Env = repo.Dir, []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + home, "DSH_HOME=" + home, "DSH_TELEMETRY_DISABLED=1",
			"DEEPSEEK_API_KEY=unused",
			"DEEPSEEK_BASE_URL=" + model.URL, "DEEPSEEK_SEARCH_BASE_URL=" + model.URL, "npm_config_offline=true",
			"npm_config_update_notifier=false",
		}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("dsh %s: %v\n%s", args, err, output)
		}
	}
	if repo.Read("web/Card/Card.tsx"); !finished.Load() {
		t.Error("the script did not reach its end")
	}
}
