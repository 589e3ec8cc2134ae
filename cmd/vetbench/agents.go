package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func init() {
	register(suite{
		name: "mcp", summary: "review_code on a running server, beside the command (inputs: small, large)",
		run: onEachSize(timeMCP),
	})
	register(suite{
		name: "plugin", summary: "what a sandboxed Python plugin adds to the hook (inputs: small, large)",
		run: onEachSize(timePlugin),
	})
}

func timeMCP(p project) error {
	count := 3 * p.scale
	if err := p.edit(count); err != nil {
		return err
	}
	server := exec.CommandContext(p.ctx, p.vetdiff, "mcp")
	server.Dir = p.Dir
	started := time.Now()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "vetbench"}, nil).Connect(p.ctx,
		&mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return err
	}
	connecting := time.Since(started)
	var calls []cost
	for range p.runs {
		started := time.Now()
		result, err := session.CallTool(p.ctx, &mcp.CallToolParams{
			Name: "review_code", Arguments: map[string]any{"target_branch": "HEAD"},
		})
		if err != nil || result.IsError {
			text, _ := json.Marshal(result)
			return errors.Join(fmt.Errorf("review_code failed: %s", text), err, session.Close())
		}
		calls = append(calls, cost{wall: time.Since(started)})
	}
	err = p.compare(fmt.Sprintf("MCP: %d edited files in %s", count, p.name), p.Dir,
		p.ours("review", "--base", "HEAD", "--format", "json"), contender{
			name: "git status", args: []string{"git", "status", "--porcelain"},
		})
	fmt.Printf("\nThe same review as a review_code call: %s. Starting the server and connecting: %s.\n",
		brief(median(calls).wall), brief(connecting))
	return errors.Join(err, session.Close())
}

// timePlugin sets the plugin in the hook beside the hook alone, and beside the same program outside vetdiff.
func timePlugin(p project) error {
	const name = "todo-tickets"
	store, source := filepath.Join(p.dir, "plugins"), filepath.Join(p.dir, name)
	env := []string{"VETDIFF_PLUGIN_DIR=" + store}
	for _, step := range []contender{
		p.ours("template", "generate", "python_plugin"), p.ours("plugin", "add", "--yes", source),
	} {
		step.env = env
		if _, err := p.measure(p.dir, step); err != nil {
			return err
		}
	}
	var installed struct{ Runtime struct{ Path string } }
	record, err := os.ReadFile(filepath.Join(store, name, "installed.json"))
	if err := errors.Join(err, json.Unmarshal(record, &installed)); err != nil {
		return err
	}
	bare := contender{name: "its interpreter alone", args: []string{installed.Runtime.Path, "-S", "-c", ""}}
	alone := contender{
		name: "the plugin's program alone, on no input",
		args: []string{installed.Runtime.Path, "-S", "-B", filepath.Join(source, "main.py")},
	}
	for _, files := range []int{1, 200 * p.scale} {
		for i := range files {
			if err := p.write(fmt.Sprintf("added/%d.py", i), strings.Repeat(additions[".py"], 50)); err != nil {
				return err
			}
		}
		if err := p.git("add", "added"); err != nil {
			return err
		}
		without := p.ours("review", "--staged", "--rules", "secret-scan")
		without.name, without.env = "vetdiff, secret-scan", env
		with := p.ours("review", "--staged", "--rules", "secret-scan,"+name)
		with.name, with.env = "vetdiff, secret-scan and the plugin", env
		if err := p.compare(fmt.Sprintf("Plugin: %d staged files in %s", files, p.name), p.Dir, without, with, bare,
			alone); err != nil {
			return err
		}
	}
	return nil
}
