package infra

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

// permissive is a setting with which an agent asks for nothing.
type permissive struct {
	// file is the end of a path in lower case. Slashes part the keys.
	file, keys, values string
}

var permissiveSettings = []permissive{
	{".claude/settings.json", "permissions/allow", "Bash Bash(*) Bash(*:*) Bash(:*) *"},
	{".claude/settings.json", "permissions/defaultMode", "bypassPermissions"},
	{".codex/config.toml", "sandbox_mode", "danger-full-access"},
	{".gemini/settings.json", "tools/allowed", "run_shell_command"},
	{".cursor/cli.json", "permissions/allow", "Shell(*)"},
	{".vscode/settings.json", "chat.tools.autoApprove", "true"},
	{".vscode/settings.json", "chat.tools.global.autoApprove", "true"},
	{".vscode/settings.json", "claudeCode.initialPermissionMode", "bypassPermissions"},
	{".vscode/settings.json", "roo-cline.allowedCommands", "*"},
	{".zed/settings.json", "agent/always_allow_tool_actions", "true"},
	{"opencode.json", "permission", "allow"},
	{"opencode.json", "permission/bash", "allow"},
	{".aider.conf.yml", "yes-always", "true"},
}

func (p permissive) isFor(lowerPath string) bool {
	if shared, isLocal := strings.CutSuffix(lowerPath, ".local.json"); isLocal {
		lowerPath = shared + ".json"
	}
	return strings.HasSuffix(lowerPath, p.file)
}

func isAgentSettings(lowerPath string) bool {
	return slices.ContainsFunc(permissiveSettings, func(row permissive) bool { return row.isFor(lowerPath) })
}

func inspectAgent(s *subject) error {
	// A file that is malformed does no harm, because the agent cannot read it either.
	root, err := data.Read(s.file)
	if data.IsPastLimit(err) {
		return err
	}
	for _, row := range permissiveSettings {
		if value := firstOf(root.All(strings.Split(row.keys, "/")...), row.values); value != nil &&
			row.isFor(strings.ToLower(s.file.Path)) {
			s.warn(&agentAllowsAll, value, "the agent may run any command without asking")
		}
	}
	return nil
}
