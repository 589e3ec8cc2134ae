package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/vetdiff/vetdiff/"

func TestDependenciesPointOneWay(t *testing.T) {
	// Each row names the only packages that may import what starts with its key.
	importers := map[string][]string{
		module + "cmd/":          {},
		module + "integrations/": {"cmd/", "integrations/"},
		module + "rules/": {
			"cmd/", "rules/", "integrations/gitleaks", "integrations/forge/forgetest",
			"integrations/webhook/webhooktest",
		},
		module + "review/git":             {"cmd/", "integrations/", "review/"},
		module + "review/render":          {"cmd/", "integrations/", "review/render"},
		"github.com/go-git/":              {"review/internal/"},
		"github.com/tree-sitter":          {"review/syntax/"},
		"github.com/google/go-github/":    {"integrations/forge/github"},
		"github.com/xanzy/go-gitlab":      {"integrations/forge/gitlab"},
		"code.gitea.io/sdk":               {"integrations/forge/gitea"},
		"github.com/riverqueue/":          {"integrations/webhook"},
		"github.com/modelcontextprotocol": {"integrations/mcp", "cmd/"},
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}}/ {{join .Imports " "}}`,
		module+"...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(listing)) {
		words := strings.Fields(line)
		importer := strings.TrimPrefix(words[0], module)
		for _, imported := range words[1:] {
			if imported+"/" == module+"review/" &&
				(strings.HasPrefix(importer, "rules/") || strings.HasPrefix(importer, "review/syntax/")) {
				t.Errorf("%s imports the engine", importer)
			}
			for prefix, allowed := range importers {
				if strings.HasPrefix(imported, prefix) &&
					!slices.ContainsFunc(allowed, func(each string) bool { return strings.HasPrefix(importer, each) }) {
					t.Errorf("%s imports %s", importer, imported)
				}
			}
		}
	}
}
