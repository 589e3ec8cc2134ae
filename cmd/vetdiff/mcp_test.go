package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// agentCall is a tool call on agentProject, with words that its result must and must not hold.
type agentCall struct{ tool, arguments, want, not string }

var everyTool = []agentCall{
	{"review_code", `{"target_branch":"main","rules":["debug_check"]}`, `"rule":"debug-code/breakpoint"`, "old.py"},
	{"scan_sensitive_info", `{"path":"app/settings.py","output_format":"text"}`, `"verdict":"blocked"`,
		madeup.GitHubToken(1)[8:]},
	{"explain_rule", `{"id":"debug_check/breakpoint"}`, `"id":"debug-code/breakpoint"`, "secret-scan"},
	{"list_templates", `{}`, "python_fastapi_module", "template.yml"},
	{
		"generate_from_template",
		`{"template_id":"react_component","output_dir":"web","variables":{"name":"Card","styles":false}}`,
		"Card/Card.tsx", ".css",
	},
}

func (c agentCall) check(t *testing.T, result string) {
	t.Helper()
	if !strings.Contains(result, c.want) || c.not != "" && strings.Contains(result, c.not) {
		t.Errorf("%s %s gave %.1500s\nwant %q without %q", c.tool, c.arguments, result, c.want, c.not)
	}
}

func agentProject(t *testing.T) madeup.Repo {
	repo := madeup.NewRepo(t)
	repo.Commit("start", madeup.Files{"old.py": "import pdb; pdb.set_trace()\n"})
	repo.Write(madeup.Files{"top.py": "breakpoint()\n", "app/settings.py": "token = '" + madeup.GitHubToken(1) + "'\n"})
	return repo
}

// connectAgent starts the server in a folder, and returns a function that makes a call and checks it.
func connectAgent(t *testing.T, dir, protocol string, clientRoot string, args ...string) func(agentCall) {
	server := exec.CommandContext(t.Context(), "vetdiff", append([]string{"mcp"}, args...)...)
	server.Dir = dir
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	if clientRoot != "" {
		client.AddRoots(&mcp.Root{URI: "file://" + clientRoot}) //nolint:staticcheck // Editors still send roots.
	}
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: server},
		&mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return func(c agentCall) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: c.tool, Arguments: json.RawMessage(c.arguments),
		})
		if err != nil {
			t.Fatal(err)
		}
		structured, _ := json.Marshal(result.StructuredContent)
		if result.IsError {
			structured = []byte("error: " + result.Content[0].(*mcp.TextContent).Text)
		}
		c.check(t, string(structured))
	}
}

func TestMCPClientCallsEveryTool(t *testing.T) {
	for _, protocol := range []string{"", "2025-06-18", "2024-11-05"} {
		repo := agentProject(t)
		call := connectAgent(t, repo.Dir, protocol, "")
		for _, each := range everyTool {
			call(each)
		}
		repo.Read("web/Card/Card.tsx")
		connectAgent(t, t.TempDir(), protocol, repo.Dir)(everyTool[0])
	}
}

func TestMCPResults(t *testing.T) {
	repo := agentProject(t)
	var many strings.Builder
	for i := range 500 {
		fmt.Fprintf(&many, "def f%d():\n    breakpoint()\n", i)
	}
	repo.Write(madeup.Files{
		"many.py": many.String(), "hushed.py": "breakpoint()  # vetdiff:ignore debug-code -- wanted\n",
	})
	call := connectAgent(t, repo.Dir, "", "")
	for _, each := range []agentCall{
		{"review_code", `{"paths":["top.py"]}`, `"total_issues":1,"truncated":false`, "many.py"},
		{"review_code", `{"paths":["many.py"]}`, "of 500 issues are listed", `"line":1000`},
		{"review_code", `{"paths":["old.py"]}`, `"issues":[]`, ""},
		{"review_code", `{"paths":["top.py","tpo.py"]}`, "error: tpo.py does not exist", ""},
		{"review_code", `{"paths":["hushed.py"]}`, `"reason":"wanted"`, ""},
		{"review_code", `{"target_branch":"absent"}`, `error: "absent" names no commit`, ""},
		{"review_code", `{"rules":"security"}`, "error: validating", ""},
		{"explain_rule", `{"id":"debug-code/brakepoint"}`, `did you mean "debug-code/breakpoint"`, ""},
		{"scan_sensitive_info", `{"output_format":"xml"}`, "error: unknown format", ""},
		{"generate_from_template", `{"template_id":"config","dry_run":true}`, `"created":[".vetdiff.yml"]`, ""},
		{"generate_from_template", `{"template_id":"config"}`, `"created":[".vetdiff.yml"]`, ""},
		{"generate_from_template", `{"template_id":"config"}`, `"skipped":[".vetdiff.yml"]`, ""},
		{"generate_from_template", `{"template_id":"config","output_dir":".git/hooks"}`,
			"error: .git/hooks is in .git", ""},
	} {
		call(each)
	}
	if err := os.Remove(filepath.Join(repo.Dir, "old.py")); err != nil {
		t.Fatal(err)
	}
	call(agentCall{"review_code", `{"paths":["old.py"]}`, `"verdict":"pass"`, ""})
}

func TestMCPStaysInItsRoots(t *testing.T) {
	repo := agentProject(t)
	app := filepath.Join(repo.Dir, "app")
	if err := os.Symlink(repo.Dir, filepath.Join(app, "up")); err != nil {
		t.Fatal(err)
	}
	const outside = "is outside the folders"
	for _, call := range []func(agentCall){
		connectAgent(t, app, "", ""), connectAgent(t, repo.Dir, "", repo.Dir, "--root", app),
	} {
		for _, each := range []agentCall{
			{"review_code", `{}`, "app/settings.py", "top.py"},
			{"review_code", `{"repo_path":".."}`, outside, ""},
			{"review_code", `{"paths":["../top.py"]}`, outside, ""},
			{"scan_sensitive_info", fmt.Sprintf(`{"path":%q}`, repo.Dir), outside, ""},
			{"scan_sensitive_info", `{"path":"up/top.py"}`, outside, ""},
			{"generate_from_template", `{"template_id":"config","output_dir":"up/new/deeper"}`, outside, ""},
		} {
			call(each)
		}
	}
}
