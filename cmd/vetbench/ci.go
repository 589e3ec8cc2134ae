package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
)

func init() {
	register(suite{
		name: "ci", summary: "the pipeline job in a depth-1 clone, on a fake GitHub (inputs: small, large)",
		run: onEachSize(timePipeline),
	})
}

func timePipeline(p project) error {
	return p.onStage(func(s *stage) {
		fake, commits := s.host(p), 5*p.scale
		var head string
		for serial := range commits {
			head = s.pushIssue(p, fake, 10, serial)
		}
		checkout, event := s.TempDir(), filepath.Join(s.TempDir(), "event.json")
		s.must(p.git("clone", "-q", "--depth=1", "--branch=feature", "file://"+fake.GitDir(forgetest.Repo), checkout))
		s.must(p.git("-C", checkout, "remote", "remove", "origin"))

		job := func(name, workspace string, newRequest bool) contender {
			c := p.ours("ci")
			c.name, c.exits = name, []int{1}
			c.env = []string{
				"GITLAB_CI=", "GITHUB_ACTIONS=true", "GITHUB_SERVER_URL=" + fake.Server().URL, "GITHUB_API_URL=",
				"GITHUB_GRAPHQL_URL=",
				"VETDIFF_FORGE_URL=", "VETDIFF_TOKEN=" + fake.Token(), "GITHUB_REPOSITORY=" + forgetest.Repo,
				"GITHUB_STEP_SUMMARY=",
				"GITHUB_EVENT_NAME=pull_request", "GITHUB_EVENT_PATH=" + event, "GITHUB_WORKSPACE=" + workspace,
			}
			if newRequest {
				c.before = func() error {
					const payload = `{"pull_request": {"number": %d, "head": {"sha": %q}, "base": {"ref": "main"}}}`
					return os.WriteFile(event, fmt.Appendf(nil, payload, fake.Open("feature").Number, head), 0o600)
				}
			}
			return c
		}
		s.must(p.compare(fmt.Sprintf("Pipeline job: fetch, review and post %d commits in %s", commits, p.name),
			checkout,
			job("vetdiff ci, new request", checkout, true),
			job("vetdiff ci, rerun", checkout, false),
			job("vetdiff ci, no checkout", s.TempDir(), true),
		))
	})
}
